-- A session in use is renewed, but not past `ends_by`. Its language is its own hand-off's, so that
-- a second device does not change it.
ALTER TABLE provibr.sessions ADD ends_by timestamptz, ADD locale text;
UPDATE provibr.sessions s SET ends_by = expires_at, locale = p.locale
FROM provibr.people p WHERE p.sub = s.sub;
ALTER TABLE provibr.sessions ALTER ends_by SET NOT NULL;

DROP FUNCTION IF EXISTS provibr.open_session(bytea, text);
