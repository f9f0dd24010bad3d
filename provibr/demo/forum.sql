-- The sample platform's forum, which has a database of its own. It knows people by their id.

CREATE TABLE post (
    id bigint PRIMARY KEY, person_id bigint NOT NULL, body text, posted_at timestamptz,
    edit_token text
);
CREATE INDEX ON post (person_id);
INSERT INTO post
SELECT person * 100 + n, person,
       (ARRAY['How do I move a volume to another region?', 'Solved: a snapshot did it.'])[n],
       timestamptz '2026-03-02 09:00Z' + n * interval '95 minutes',
       'SECRET-' || md5('post' || person || n)
FROM generate_series(1, 4) AS person, generate_series(1, 2) AS n;

CREATE TABLE board (id bigint PRIMARY KEY, name text);
INSERT INTO board VALUES (1, 'Servers'), (2, 'Networks');
