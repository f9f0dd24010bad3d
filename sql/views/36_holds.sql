-- A hold with all that was said about it, oldest first.
CREATE OR REPLACE VIEW provibr.hold_story AS
SELECT h.id, h.requester, h.requester_name, h.requester_email, h.placed_at, h.lifted_at,
       h.is_past_keeping,
       EXISTS (SELECT FROM provibr.people WHERE sub = h.requester)
         OR EXISTS (SELECT FROM provibr.cases WHERE requester = h.requester) AS is_known,
       (SELECT jsonb_agg(to_jsonb(said) || jsonb_build_object('actor_name', p.name) ORDER BY at)
        FROM (SELECT h.placed_at, 'hold', true, h.placed_by, h.placed_because
              UNION ALL SELECT h.lifted_at, 'lift', true, h.lifted_by, h.lifted_because
              WHERE h.lifted_at IS NOT NULL
              UNION ALL SELECT at, act, false, actor, reason FROM provibr.hold_reasons
              WHERE hold_id = h.id) said (at, act, is_first, actor, reason)
        LEFT JOIN provibr.people p ON p.sub = said.actor) AS acts
FROM provibr.hold_list h;
