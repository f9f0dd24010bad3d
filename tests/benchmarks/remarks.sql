-- After workload.sql: 500 notes that each name a colleague. The first is named in every section too.
CREATE TABLE remark (id int PRIMARY KEY, organisation_id int REFERENCES organisation, text text);
INSERT INTO remark SELECT n, 1, 'Passed to Colleague ' || initcap(left(md5(n::text), 8)) || '.'
FROM generate_series(1, 500) n;
SELECT format('UPDATE %I SET note = (SELECT text FROM remark WHERE id = 1) WHERE id = 1', relname)
FROM pg_class WHERE relname LIKE 'section\___' \gexec
