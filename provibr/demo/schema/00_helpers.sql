-- What the other files build their rows with. Nothing here is random or reads the clock.
--
-- Two conventions let a test tell whose row it holds: the id of an organisation's row, divided by
-- 100,000, is the organisation's id; and every secret starts with SECRET-.

CREATE SCHEMA seed;
SET LOCAL search_path = public, seed;
SET LOCAL TimeZone = 'UTC';

CREATE FUNCTION seed.pick(n bigint, VARIADIC choices text[]) RETURNS text
RETURN choices[1 + (n - 1) % cardinality(choices)];

CREATE FUNCTION seed.secret(purpose text, id bigint) RETURNS text
RETURN 'SECRET-' || md5(purpose || id);

-- A number from 0 to below `ceiling` that looks arbitrary.
CREATE FUNCTION seed.spread(id bigint, ceiling integer) RETURNS integer
RETURN id * id * 7919 % 104729 % ceiling;

-- `each_has` rows for every row of `parent`. `n` counts within the parent, `serial` within the
-- organisation.
CREATE FUNCTION seed.rows_for(parent regclass, each_has integer)
RETURNS TABLE (id bigint, parent_id bigint, slug text, n integer, serial integer, at timestamptz)
LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY EXECUTE format($query$
        SELECT o.id * 100000 + row_number() OVER own, p.id, o.slug, n,
               (row_number() OVER own)::integer,
               timestamptz '2026-01-12 08:00Z' + (n - 1) * interval '300 days' / $1
                   + spread(p.id + n, 36000) * interval '1 second'
        FROM %s AS p
        JOIN organisation AS o ON o.id IN (p.id, p.id / 100000)
        CROSS JOIN generate_series(1, $1) AS n
        WINDOW own AS (PARTITION BY o.id ORDER BY p.id, n)
    $query$, parent) USING each_has;
END
$$;

CREATE FUNCTION seed.rows_for_people(each_has integer)
RETURNS TABLE (id bigint, person_id bigint, n integer, at timestamptz)
LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY
    SELECT p.id * 100 + i, p.id, i, p.created_at + (i - 1) * interval '300 days' / each_has
    FROM person AS p, generate_series(1, each_has) AS i;
END
$$;

-- The owner or the member of the organisation that the row `id` belongs to, in turns.
CREATE FUNCTION seed.actor(id bigint) RETURNS bigint
RETURN (id / 100000 - 1) * 2 + 1 + (id + 1) % 2;

-- An address from the range that is reserved for documentation.
CREATE FUNCTION seed.address(id bigint) RETURNS inet
RETURN inet '203.0.113.1' + spread(id, 250);
