-- After workload.sql: 500 notes that each name another colleague. The names have no start in common,
-- which would speed the search up. The first is also in the middle of every section.
CREATE TABLE remark (id int PRIMARY KEY, organisation_id int REFERENCES organisation, text text);
INSERT INTO remark
SELECT n, 1, format('Passed to %s %s.', initcap(left(letters, 5)), initcap(right(letters, 7)))
FROM generate_series(1, 500) n, translate(md5(n::text), '0123456789', 'hilmnorstu') letters;
SELECT format('UPDATE %I SET note = (SELECT text FROM remark WHERE id = 1) WHERE id = %s',
              relname, :rows / 2 * 2 + 1)
FROM pg_class WHERE relname LIKE 'section\___' \gexec
