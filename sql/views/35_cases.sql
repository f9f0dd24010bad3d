-- Days are UTC's, whatever the session's time zone.
CREATE OR REPLACE VIEW provibr.case_facts AS
SELECT id, kind, subject_id, requester, channel, received_at, due_at, is_extended, ending, ended_at,
       opened_at, forgotten_at, number,
       (received_at AT TIME ZONE 'UTC')::date AS received_on,
       (due_at AT TIME ZONE 'UTC')::date AS due_on,
       date_trunc('month', received_at AT TIME ZONE 'UTC')::date AS month,
       coalesce((ended_at AT TIME ZONE 'UTC')::date - (received_at AT TIME ZONE 'UTC')::date, 0)
         AS days,
       (due_at AT TIME ZONE 'UTC')::date - (now() AT TIME ZONE 'UTC')::date AS days_left,
       (coalesce(ended_at, now()) AT TIME ZONE 'UTC')::date > (due_at AT TIME ZONE 'UTC')::date
         AND ending IS DISTINCT FROM 'in_error' AS is_overdue,
       -- An open case outlasts its due date by as long as a closed one outlasts its end. Only
       -- for a range with two ends does the planner use the index.
       coalesce(ended_at, greatest(due_at, opened_at))
         BETWEEN '-infinity' AND (SELECT now() - trail_ttl FROM provibr.policy) AS is_past_keeping
FROM provibr.cases;

-- `standing` is that of the export that can answer the case, or else of the latest try.
CREATE OR REPLACE VIEW provibr.case_status AS
SELECT c.*, t.id AS export_id,
       coalesce(t.requester_name, p.name) AS requester_name,
       coalesce(t.requester_email, p.email) AS requester_email,
       coalesce(t.subject_label, p.labels ->> (c.kind || ':' || c.subject_id)) AS subject_label,
       CASE WHEN c.ending IS NOT NULL THEN NULL
            WHEN provibr.hold_on(c.requester) IS NOT NULL THEN 'on_hold'
            ELSE coalesce(t.standing, 'no_export') END AS standing
FROM provibr.case_facts c
LEFT JOIN LATERAL (SELECT * FROM provibr.people WHERE sub = c.requester LIMIT 1) p ON true
LEFT JOIN LATERAL (
  SELECT * FROM (
    SELECT id, requested_at, requester_name, requester_email, subject_label,
           CASE WHEN has_review_expired THEN 'review_expired'
                WHEN outcome = 'in_progress'
                 AND coalesce(released_at, requested_at) < now() - interval '1 hour' THEN 'stuck'
                WHEN outcome IN ('waiting', 'delivered') AND open_checks <> '[]' THEN 'incomplete'
                ELSE outcome END AS standing
    FROM provibr.trail WHERE case_id = c.id
  ) tries
  ORDER BY standing IN ('in_progress', 'in_review', 'waiting') DESC, standing = 'cancelled',
           requested_at DESC
  LIMIT 1
) t ON true
WHERE NOT c.is_past_keeping OR t.id IS NOT NULL;

-- Open cases that are not moving, and any in their last week.
CREATE OR REPLACE VIEW provibr.attention AS
SELECT * FROM provibr.case_status
WHERE ended_at IS NULL AND (standing NOT IN ('in_progress', 'waiting') OR days_left <= 7);

CREATE OR REPLACE VIEW provibr.case_history AS
SELECT case_id, id, at, kind, actor, detail FROM provibr.case_events;

-- What the report is made of. It names nobody.
CREATE OR REPLACE VIEW provibr.case_tallies AS
SELECT month, channel, coalesce(ending, 'open') AS ending, is_extended, is_overdue, days,
       count(*) AS cases
FROM provibr.case_facts GROUP BY 1, 2, 3, 4, 5, 6
UNION ALL
SELECT month, channel, ending, is_extended, is_overdue, days, cases FROM provibr.case_counts;

CREATE OR REPLACE VIEW provibr.hold_list AS
SELECT h.id, h.requester, p.name AS requester_name, p.email AS requester_email,
       h.placed_at, h.placed_by, h.placed_because, h.lifted_at, h.lifted_by, h.lifted_because,
       (h.lifted_at <= (SELECT now() - trail_ttl FROM provibr.policy)) IS TRUE AS is_past_keeping
FROM provibr.requester_holds h LEFT JOIN provibr.people p ON p.sub = h.requester;
