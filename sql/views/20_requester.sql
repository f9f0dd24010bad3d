CREATE OR REPLACE VIEW provibr.signed_in AS
SELECT s.cookie_hash, p.sub, p.name, p.email, s.locale, p.is_support, p.subjects, p.modules,
       p.labels,
       s.expires_at < least(now() + interval '14 minutes', s.ends_by) AS is_renewal_due, p.is_auditor,
       p.is_reviewer
FROM provibr.sessions s JOIN provibr.people p USING (sub)
WHERE s.expires_at > now() AND (SELECT provibr.unnoticed_copy()) IS NULL;

-- Also those that have run out or were just replaced, which open nothing.
CREATE OR REPLACE VIEW provibr.known_sessions AS
SELECT cookie_hash, sub, expires_at <= now() AS has_run_out FROM provibr.sessions
UNION ALL SELECT replaces, sub, true FROM provibr.sessions;

-- Resource type `account` belongs to no permission module: the requester alone sees the row.
CREATE OR REPLACE VIEW provibr.drawer AS
SELECT 'account'::text AS resource_type,
       (SELECT kind_titles -> s.kind FROM provibr.policy) AS kind_title,
       (SELECT contents -> 'notice' -> 'contact' FROM provibr.exports WHERE id = s.id) AS contact,
       (SELECT n.id FROM provibr.exports n
        WHERE (n.requester, n.kind, n.subject_id) = (s.requester, s.kind, s.subject_id)
          AND n.requested_at > s.requested_at AND (n.trail_expires_at <= now()) IS NOT TRUE
        ORDER BY n.requested_at DESC LIMIT 1) AS newer_id,
       CASE WHEN s.state = 'queued' THEN (
         SELECT detail ->> 'code' FROM provibr.events
         WHERE export_id = s.id AND kind IN ('retried', 'started') ORDER BY id DESC LIMIT 1
       ) END AS retried_because,
       -- A hold ended the link, and no revoke of that link came before it.
       s.link = 'revoked' AND EXISTS (
         SELECT FROM provibr.events hold
         WHERE hold.export_id = s.id AND hold.kind = 'hold_placed' AND NOT EXISTS (
           SELECT FROM provibr.events v
           WHERE v.export_id = s.id AND (v.kind = 'link_issued' AND v.id > hold.id
                                         OR v.kind = 'link_revoked' AND v.at >= (
             SELECT revoked_at FROM provibr.links WHERE id = s.link_id)))
       ) AS was_held,
       s.full_copy_id IS NOT NULL AND EXISTS (
         SELECT FROM provibr.export_status c
         WHERE c.id = s.full_copy_id AND (c.ended_at IS NULL OR c.file = 'present')
       ) AS has_full_copy,
       s.*
FROM provibr.export_status s;

-- The daily limit. These are the exports that count towards it, with the newest in place 1. A limit
-- of n is reached while there is one in place n, and lifts at that one's `lifts_at`.
CREATE OR REPLACE VIEW provibr.counted_today AS
SELECT requester, kind, subject_id, until,
       row_number() OVER (PARTITION BY requester, kind, subject_id ORDER BY until DESC) AS place,
       date_trunc('second', until) + interval '1 second' AS lifts_at,
       (SELECT daily_limit FROM provibr.policy) AS stored_limit
FROM provibr.exports, LATERAL (SELECT requested_at + interval '24 hours' AS until) counted
WHERE state <> 'failed' AND counts_today AND until > statement_timestamp();

CREATE OR REPLACE VIEW provibr.receipts AS
SELECT id, requester, contents, receipt, receipt_sha256, receipt_signature, sha256, crc32
FROM provibr.exports
WHERE receipt IS NOT NULL AND (trail_expires_at <= now()) IS NOT TRUE;

-- Every link that an export has had, with what it takes to find and check the file.
CREATE OR REPLACE VIEW provibr.downloads AS
SELECT l.export_id, l.id AS link_id, e.marker, e.file_name, e.size, e.sha256, e.crc32,
       e.file_changed_ns, e.damaged_at IS NOT NULL AS is_damaged, e.wrapped_key,
       (SELECT path FROM provibr.stores WHERE marker = e.marker) AS location
FROM provibr.links l JOIN provibr.exports e ON e.id = l.export_id;
