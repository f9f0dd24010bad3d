-- Article 12 GDPR: the person is told of an extension or a refusal, and why.

CREATE OR REPLACE FUNCTION provibr.case_recipient(
  case_id uuid, OUT email text, OUT locale text, OUT no_mail text
) LANGUAGE sql STABLE SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
  SELECT a.email, coalesce(p.locale, e.locale),
         why_no_mail(c.requester, a.email,
                     c.asked_at IS NULL AND c.kind || ':' || c.subject_id <> ALL (p.subjects))
  FROM cases c
  LEFT JOIN people p ON p.sub = c.requester
  LEFT JOIN exports e ON e.id = (
    SELECT x.id FROM exports x WHERE x.case_id = c.id
    ORDER BY x.requester_email IS NULL, x.requested_at DESC LIMIT 1),
  coalesce(mail_address(e, p), substring(c.requester, '^provibr:address:(.*)')) a (email)
  WHERE c.id = $1
$$;

-- About the case's latest event, which stays untold until a mail server or an agent says otherwise.
CREATE OR REPLACE FUNCTION provibr.queue_case_notice(case_id uuid, mail boolean)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  no_mail text := coalesce((case_recipient(case_id)).no_mail, CASE WHEN NOT mail THEN 'by_hand' END);
  notice uuid := gen_random_uuid();
BEGIN
  UPDATE cases c SET untold_event = (SELECT max(v.id) FROM case_events v WHERE v.case_id = c.id)
  WHERE c.id = case_id;
  IF no_mail IS NULL THEN
    INSERT INTO notices (id, case_id, channel, job_id)
    VALUES (notice, case_id, 'mail', enqueue_notice(notice));
  ELSE
    PERFORM record_on_case(case_id, 'notice_skipped', NULL, NULL, jsonb_build_object('why', no_mail));
  END IF;
END $$;

-- An agent has told them some other way. `event` is the one that the page showed.
CREATE OR REPLACE FUNCTION provibr.record_told(case_id uuid, actor text, reason text, event bigint)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
BEGIN
  UPDATE cases c SET untold_event = NULL WHERE c.id = case_id AND c.untold_event = event;
  IF FOUND THEN
    PERFORM settle_notice(n.id, 'notice_skipped', 'by_hand') FROM notices n WHERE n.case_id = case_id;
    PERFORM record_on_case(case_id, 'told', actor, reason);
  END IF;
  RETURN CASE WHEN EXISTS (
    SELECT FROM case_events v WHERE v.id > event
      AND (v.case_id, v.kind, v.actor, v.detail ->> 'reason') = (case_id, 'told', actor, reason)
  ) THEN 'done' ELSE 'case_has_changed' END;
END $$;
