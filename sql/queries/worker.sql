-- name: register_key
INSERT INTO provibr.signing_keys (public_key) VALUES (%s) ON CONFLICT DO NOTHING;

-- name: report_presence
INSERT INTO provibr.workers (id, marker, waits_for)
VALUES (%s, (SELECT marker FROM provibr.stores WHERE marker = %s), %s)
ON CONFLICT (id) DO UPDATE
SET marker = excluded.marker, waits_for = excluded.waits_for, seen_at = now();

-- name: is_drained
-- Each notice gets its first attempt too, and each deletion that was asked for.
SELECT NOT EXISTS (SELECT FROM provibr.exports WHERE ended_at IS NULL AND state <> 'in_review')
   AND NOT EXISTS (SELECT FROM provibr.notices WHERE attempts = 0)
   AND NOT EXISTS (SELECT FROM provibr.codes WHERE attempts = 0 AND expires_at > now())
   AND NOT EXISTS (SELECT FROM provibr.procrastinate_jobs WHERE task_name = 'delete_file')
       AS drained;

-- name: export_to_build
SELECT e.id, e.kind, e.subject_id, e.is_full, e.requested_at, e.released_at,
       coalesce(p.locale, e.locale) AS locale,
       CASE WHEN e.full_copy_of IS NOT NULL
            THEN jsonb_build_object('export_id', e.full_copy_of, 'sha256', first.sha256)
       END AS first_copy,
       (SELECT count(*) FROM provibr.events v
        WHERE v.export_id = e.id AND v.kind = 'retried' AND v.detail ->> 'code' = 'other_source_down'
       ) AS waits_for_sources,
       (SELECT max_attempts FROM provibr.policy) AS max_attempts
FROM provibr.exports e
LEFT JOIN provibr.people p ON p.sub = e.requester
LEFT JOIN provibr.exports first ON first.id = e.full_copy_of
WHERE e.id = %s;

-- name: held_files
SELECT f.*, s.path AS location FROM provibr.held_files f JOIN provibr.stores s USING (marker)
WHERE f.export_id = %s;

-- name: notice_to_send
SELECT n.id, n.export_id, n.channel, n.attempts, provibr.mail_address(e, p) AS email,
       CASE WHEN p.sub IS NULL THEN e.locale ELSE p.locale END AS locale,
       coalesce(e.tenant, p.tenant) AS tenant,
       e.kind, e.subject_id, e.requester, e.state, e.reason, e.size, e.sha256,
       coalesce(e.ended_at, e.held_at) AS changed_at,
       (SELECT CASE n.channel WHEN 'mail' THEN mail ELSE webhook END FROM provibr.policy) AS is_set_up,
       e.open_checks, e.contents -> 'not_searched' AS not_searched, e.holds_nothing,
       coalesce(e.contents -> 'notice' -> 'contact', (SELECT contact FROM provibr.policy)) AS contact,
       (SELECT kind_titles -> e.kind FROM provibr.policy) AS kind_title,
       -- As in the drawer, someone who has lost the right to a subject is not told its name.
       CASE WHEN e.kind || ':' || e.subject_id = ANY (p.subjects)
            THEN coalesce(e.subject_label, p.labels ->> (e.kind || ':' || e.subject_id))
       END AS subject_label,
       (SELECT max(expires_at) FROM provibr.links WHERE export_id = e.id) AS link_expires_at
FROM provibr.notices n
JOIN provibr.exports e ON e.id = n.export_id
LEFT JOIN provibr.people p ON p.sub = e.requester
WHERE n.id = %s;

-- name: case_notice_to_send
-- With no event, the case has ended meanwhile and there is nothing left to tell.
SELECT n.id, n.channel, n.attempts, c.number, v.detail, r.email, r.locale,
       (SELECT mail FROM provibr.policy) AS is_set_up,
       CASE WHEN v.id IS NULL THEN 'stopped' ELSE r.no_mail END AS no_mail
FROM provibr.notices n
JOIN provibr.cases c ON c.id = n.case_id
LEFT JOIN provibr.case_events v ON (v.case_id, v.id) = (c.id, c.untold_event),
provibr.case_recipient(c.id) r
WHERE n.id = %s;

-- name: file_due
SELECT * FROM provibr.files_due WHERE id = %s;

-- name: store_code
UPDATE provibr.codes SET salt = %s, hash = %s, attempts = attempts + 1
WHERE id = %s AND NOT is_mailed AND expires_at > now()
RETURNING address, locale, attempts;

-- name: mail_code_again
UPDATE provibr.codes SET job_id = provibr.enqueue_code(id, %s) WHERE id = %s;

-- name: code_is_mailed
UPDATE provibr.codes SET is_mailed = true WHERE id = %s;
