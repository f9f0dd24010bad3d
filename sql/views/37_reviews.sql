-- The exports that wait for a reviewer. It leads to the dossier, and not to the held archive.
CREATE OR REPLACE VIEW provibr.reviews AS
SELECT e.id, e.kind, e.subject_id, e.held_at, e.held_until, e.marked_values, c.due_at,
       (SELECT kind_titles -> e.kind FROM provibr.policy) AS kind_title,
       p.labels ->> (e.kind || ':' || e.subject_id) AS subject_label,
       coalesce(e.requester_email, p.email) AS requester_email,
       f.marker, f.file_name, f.size, f.sha256, f.crc32, f.wrapped_key,
       (SELECT path FROM provibr.stores WHERE marker = f.marker) AS location
FROM provibr.exports e
JOIN provibr.held_files f ON f.export_id = e.id AND f.part = 'dossier'
LEFT JOIN provibr.cases c ON c.id = e.case_id
LEFT JOIN provibr.people p ON p.sub = e.requester
WHERE e.state = 'in_review' AND e.held_until > now();

CREATE OR REPLACE VIEW provibr.review_strikes AS
SELECT s.export_id, s.id, s.sealed, s.at, coalesce(p.name, s.actor) AS actor
FROM provibr.strikes s LEFT JOIN provibr.people p ON p.sub = s.actor;
