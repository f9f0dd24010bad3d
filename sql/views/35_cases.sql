-- Days are UTC's, whatever the session's time zone.
CREATE OR REPLACE VIEW provibr.case_facts AS
SELECT id, kind, subject_id, requester, channel, received_at, due_at, is_extended, ending, ended_at,
       opened_at, forgotten_at, number, asked_at, missed_at, owner, untold_event, delivered_sha256,
       (opened_at AT TIME ZONE 'UTC')::date AS known_on,
       ((received_at AT TIME ZONE 'UTC') + interval '3 months')::date AS extended_due_on,
       (ended_at AT TIME ZONE 'UTC')::date AS ended_on,
       (received_at AT TIME ZONE 'UTC')::date AS received_on,
       (due_at AT TIME ZONE 'UTC')::date AS due_on,
       date_trunc('month', received_at AT TIME ZONE 'UTC')::date AS month,
       coalesce((ended_at AT TIME ZONE 'UTC')::date - (received_at AT TIME ZONE 'UTC')::date, 0)
         AS days,
       (due_at AT TIME ZONE 'UTC')::date - (now() AT TIME ZONE 'UTC')::date AS days_left,
       (coalesce(ended_at, now()) AT TIME ZONE 'UTC')::date > (due_at AT TIME ZONE 'UTC')::date
         AND (ending IS DISTINCT FROM 'in_error' OR missed_at IS NOT NULL) AS is_overdue,
       -- An open case outlasts its due date by as long as a closed one outlasts its end. Only
       -- for a range with two ends does the planner use the index.
       coalesce(ended_at, greatest(due_at, opened_at))
         BETWEEN '-infinity' AND (SELECT now() - trail_ttl FROM provibr.policy) AS is_past_keeping
FROM provibr.cases;

-- `standing` is that of the export that can answer the case, or else of the latest try.
CREATE OR REPLACE VIEW provibr.case_status AS
SELECT c.*, t.id AS export_id,
       coalesce(t.requester_name, p.name, (
         SELECT detail ->> 'reason' FROM provibr.case_events
         WHERE case_id = c.id AND kind = 'named' ORDER BY id DESC LIMIT 1)) AS requester_name,
       coalesce(t.requester_email, p.email) AS requester_email,
       coalesce(t.subject_label, p.labels ->> (c.kind || ':' || c.subject_id)) AS subject_label,
       CASE WHEN c.ending IS NOT NULL THEN NULL
            WHEN provibr.hold_on(c.requester) IS NOT NULL THEN 'on_hold'
            ELSE coalesce(t.standing, 'no_export') END AS standing,
       (SELECT coalesce(name, email, sub) FROM provibr.people WHERE sub = c.owner) AS owner_name,
       c.untold_event IS NOT NULL AS is_untold,
       c.untold_event IS NOT NULL
         AND EXISTS (SELECT FROM provibr.notices WHERE case_id = c.id AND attempts = 0) AS is_mailing,
       (SELECT coalesce(a.name, a.email, v.actor) FROM provibr.case_events v
        LEFT JOIN provibr.people a ON a.sub = v.actor
        WHERE v.case_id = c.id AND v.kind = 'closed') AS ended_by,
       -- A letter that has had no export may be waiting for proof of who is asking.
       c.ending IS NULL AND provibr.hold_on(c.requester) IS NULL
         AND coalesce(t.standing NOT IN ('in_progress', 'in_review', 'stuck', 'waiting'),
                      c.asked_at IS NOT NULL) AS may_export_again,
       now() AS shown_at
FROM provibr.case_facts c
LEFT JOIN LATERAL (SELECT * FROM provibr.people WHERE sub = c.requester LIMIT 1) p ON true
LEFT JOIN LATERAL (
  SELECT * FROM (
    SELECT id, requested_at, requester_name, requester_email, subject_label,
           CASE WHEN has_review_expired THEN 'review_expired'
                WHEN is_stuck THEN 'stuck'
                WHEN outcome IN ('waiting', 'delivered') AND open_checks <> '[]' THEN 'incomplete'
                ELSE outcome END AS standing
    FROM provibr.trail WHERE case_id = c.id
  ) tries
  ORDER BY standing IN ('in_progress', 'in_review', 'waiting') DESC, standing = 'cancelled',
           requested_at DESC
  LIMIT 1
) t ON true
WHERE NOT c.is_past_keeping OR t.id IS NOT NULL;

-- Open cases that are not moving, any in their last week, and any whose person is yet to be told.
CREATE OR REPLACE VIEW provibr.attention AS
SELECT * FROM provibr.case_status
WHERE (ended_at IS NULL OR untold_event IS NOT NULL)
  AND (standing NOT IN ('in_progress', 'waiting') OR days_left <= 7 OR is_untold);

CREATE OR REPLACE VIEW provibr.agents AS
SELECT sub, coalesce(name, email, sub) AS name FROM provibr.people WHERE is_support;

-- The requests that support has recorded and not taken back.
CREATE OR REPLACE VIEW provibr.case_entries AS
SELECT case_id, id, at, actor, detail FROM provibr.case_events v
WHERE kind = 'received' AND NOT EXISTS (
  SELECT FROM provibr.case_events u
  WHERE u.case_id = v.case_id AND u.kind = 'undone' AND (u.detail ->> 'entry')::bigint = v.id);

-- A case's timeline: its own events, the main ones of its exports, and the holds while it was open.
CREATE OR REPLACE VIEW provibr.case_history AS
SELECT h.*, (SELECT name FROM provibr.people WHERE sub = h.actor) AS actor_name,
       (SELECT coalesce(name, email, sub) FROM provibr.people WHERE sub = h.owner) AS owner_name
FROM (
  SELECT case_id, id, at, kind, actor, detail, owner, NULL::uuid AS export_id
  FROM provibr.case_events
  UNION ALL
  SELECT id, NULL, asked_at, 'asked', NULL, '{}', NULL, NULL
  FROM provibr.cases WHERE asked_at IS NOT NULL
  UNION ALL
  SELECT id, NULL, ended_at, 'ended', NULL, '{}', NULL, NULL FROM provibr.cases c
  WHERE ended_at IS NOT NULL
    AND NOT EXISTS (SELECT FROM provibr.case_events WHERE case_id = c.id AND kind = 'closed')
  UNION ALL
  SELECT e.case_id, NULL, v.at, v.kind, v.actor,
         jsonb_strip_nulls(jsonb_build_object('reason', v.detail -> 'reason')), NULL, e.id
  FROM provibr.exports e JOIN provibr.timeline v ON v.export_id = e.id
  WHERE v.kind IN ('prepared', 'failed', 'cancelled', 'held_for_review', 'copied', 'all_bytes_sent')
     OR v.kind = 'requested' AND v.actor IS NOT NULL
  UNION ALL
  SELECT c.id, NULL, x.at, CASE x.act WHEN 'hold' THEN 'hold_placed' ELSE 'hold_lifted' END, x.actor,
         jsonb_build_object('reason', x.reason, 'is_first', x.is_first), NULL, NULL
  FROM provibr.cases c JOIN provibr.requester_holds h ON h.requester = c.requester,
  LATERAL (
    VALUES (h.placed_at, 'hold', true, h.placed_by, h.placed_because),
           (h.lifted_at, 'lift', true, h.lifted_by, h.lifted_because)
    UNION ALL SELECT at, act, false, actor, reason FROM provibr.further_reasons WHERE hold_id = h.id
  ) x (at, act, is_first, actor, reason)
  WHERE x.at <= coalesce(c.ended_at, 'infinity') AND (h.lifted_at < c.opened_at) IS NOT TRUE
) h;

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
