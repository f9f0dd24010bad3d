CREATE OR REPLACE VIEW provibr.signed_in AS
SELECT s.cookie_hash, p.sub, p.name, p.email, p.locale, p.is_support, p.subjects, p.modules,
       p.labels
FROM provibr.sessions s JOIN provibr.people p USING (sub)
WHERE s.expires_at > now();

-- Resource type `account` belongs to no permission module: the requester alone sees the row.
CREATE OR REPLACE VIEW provibr.drawer AS
SELECT 'account'::text AS resource_type,
       (SELECT kind_titles -> s.kind FROM provibr.policy) AS kind_title, s.*
FROM provibr.export_status s;

-- When each export that counts towards the daily limit stops counting.
CREATE OR REPLACE VIEW provibr.counted_today AS
SELECT requester, kind, subject_id, requested_at + interval '24 hours' AS until
FROM provibr.exports
WHERE state <> 'failed' AND counts_today AND requested_at > now() - interval '24 hours';

CREATE OR REPLACE VIEW provibr.receipts AS
SELECT id, requester, contents, receipt, receipt_sha256, receipt_signature
FROM provibr.exports
WHERE receipt IS NOT NULL AND (trail_expires_at <= now()) IS NOT TRUE;

-- Every link that an export has had, with what it takes to find and check the file.
CREATE OR REPLACE VIEW provibr.downloads AS
SELECT l.export_id, l.id AS link_id, e.marker, e.file_name, e.size, e.sha256, e.crc32,
       e.file_changed_ns, e.damaged_at IS NOT NULL AS is_damaged
FROM provibr.links l JOIN provibr.exports e ON e.id = l.export_id;
