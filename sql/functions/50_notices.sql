CREATE OR REPLACE FUNCTION provibr.enqueue_notice(notice uuid, delay interval DEFAULT NULL)
RETURNS bigint LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  SELECT enqueue('provibr_notices', 'notify', jsonb_build_object('notice_id', notice), delay)
$$;

-- That of the requester's latest hand-off. If they have had none, that of the API token that asked.
CREATE OR REPLACE FUNCTION provibr.mail_address(export provibr.exports, person provibr.people)
RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN person.sub IS NULL THEN export.requester_email ELSE person.email END
$$;

-- Null if they may be mailed. `is_doubtful` if support may have named the wrong person.
CREATE OR REPLACE FUNCTION provibr.why_no_mail(requester text, address text, is_doubtful boolean)
RETURNS text LANGUAGE plpgsql STABLE SET search_path = provibr, pg_temp AS $$
BEGIN
  RETURN CASE WHEN hold_on(requester) IS NOT NULL THEN 'stopped'
              WHEN is_doubtful THEN 'no_right'
              -- A mail that no worker could send needs no job.
              WHEN (address <> '') IS NOT TRUE THEN 'no_address'
              WHEN NOT (SELECT mail FROM policy) THEN 'not_set_up' END;
END $$;

CREATE OR REPLACE FUNCTION provibr.queue_notices(export uuid, mail_only boolean DEFAULT false)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  no_mail text;
  -- While an export is in review, only the host is told.
  has_ended boolean := (SELECT ended_at IS NOT NULL FROM exports WHERE id = export);
BEGIN
  -- The original tells them, if it still runs. A new link from support is this copy's own news.
  IF NOT mail_only AND (SELECT inherited IS NOT NULL FROM exports WHERE id = export) THEN
    PERFORM record(export, 'notice_skipped', '{"why": "restored"}');
    RETURN;
  END IF;
  SELECT why_no_mail(e.requester, mail_address(e, p),
                     e.kind || ':' || e.subject_id <> ALL (p.subjects) AND EXISTS (
                       SELECT FROM events
                       WHERE export_id = export AND kind = 'requested' AND actor IS NOT NULL))
  INTO no_mail FROM exports e LEFT JOIN people p ON p.sub = e.requester WHERE e.id = export;
  IF has_ended AND no_mail IS NOT NULL THEN
    DELETE FROM notices WHERE export_id = export AND channel = 'mail';
    PERFORM record(export, 'notice_skipped', jsonb_build_object('channel', 'mail', 'why', no_mail));
  END IF;
  WITH wanted AS MATERIALIZED (
    SELECT gen_random_uuid() AS id, channel FROM policy, unnest(ARRAY['mail', 'webhook']) channel
    WHERE CASE channel WHEN 'mail' THEN has_ended AND no_mail IS NULL
                       ELSE policy.webhook AND NOT mail_only END
  )
  INSERT INTO notices (id, export_id, channel, job_id)
  SELECT id, export, channel, enqueue_notice(id) FROM wanted
  ON CONFLICT (export_id, channel) DO NOTHING;
END $$;

CREATE OR REPLACE FUNCTION provibr.drop_mail(export uuid)
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  SELECT settle_notice(id, 'notice_skipped', 'stopped') FROM notices
  WHERE export_id = export AND channel = 'mail'
$$;

-- `event` is notice_sent, notice_skipped or notice_failed. With a delay, the notice is tried
-- again, and only its first failure is recorded.
CREATE OR REPLACE FUNCTION provibr.settle_notice(
  notice uuid, event text, why text DEFAULT NULL, delay interval DEFAULT NULL
) RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  this notices;
BEGIN
  PERFORM lock_export(export_id) FROM notices WHERE id = notice;
  PERFORM FROM cases WHERE id = (SELECT case_id FROM notices WHERE id = notice) FOR NO KEY UPDATE;
  IF delay IS NULL THEN
    DELETE FROM notices WHERE id = notice RETURNING * INTO this;
  ELSE
    UPDATE notices SET attempts = attempts + 1, job_id = enqueue_notice(id, delay)
    WHERE id = notice RETURNING * INTO this;
    event := 'notice_delayed';
  END IF;
  IF NOT FOUND OR delay IS NOT NULL AND this.attempts > 1 THEN RETURN; END IF;
  IF this.case_id IS NOT NULL THEN
    PERFORM record_on_case(this.case_id, event, NULL, NULL, jsonb_build_object('why', why));
    UPDATE cases SET untold_event = NULL WHERE id = this.case_id AND event = 'notice_sent';
  ELSE
    PERFORM record(this.export_id, event, jsonb_build_object('channel', this.channel, 'why', why));
  END IF;
END $$;
