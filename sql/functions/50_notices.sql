CREATE OR REPLACE FUNCTION provibr.enqueue_notice(notice uuid, delay interval DEFAULT NULL)
RETURNS bigint LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  SELECT enqueue('provibr_notices', 'notify', jsonb_build_object('notice_id', notice), delay)
$$;

CREATE OR REPLACE FUNCTION provibr.queue_notices(export uuid, mail_only boolean DEFAULT false)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  INSERT INTO notices (export_id, channel)
  SELECT export, channel FROM policy, unnest(ARRAY['mail', 'webhook']) channel
  WHERE channel = 'mail' OR policy.webhook AND NOT mail_only
  ON CONFLICT (export_id, channel) DO NOTHING;
  PERFORM drop_mail(export) FROM exports WHERE id = export AND hold_on(requester) IS NOT NULL;
  -- Support may have named the wrong person.
  PERFORM drop_mail(export, 'no_right') FROM exports e JOIN people p ON p.sub = e.requester
  WHERE e.id = export AND e.kind || ':' || e.subject_id <> ALL (p.subjects)
    AND EXISTS (SELECT FROM events
                WHERE export_id = export AND kind = 'requested' AND actor IS NOT NULL);
  -- A mail that no worker could send needs no job.
  PERFORM drop_mail(export, CASE WHEN p.email <> '' THEN 'not_set_up' ELSE 'no_address' END)
  FROM policy, exports e LEFT JOIN people p ON p.sub = e.requester
  WHERE e.id = export AND NOT policy.mail;
  UPDATE notices SET job_id = enqueue_notice(id) WHERE export_id = export AND job_id IS NULL;
END $$;

CREATE OR REPLACE FUNCTION provibr.drop_mail(export uuid, why text DEFAULT 'stopped')
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  SELECT settle_notice(id, 'notice_skipped', why) FROM notices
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
  IF delay IS NULL THEN
    DELETE FROM notices WHERE id = notice RETURNING * INTO this;
  ELSE
    UPDATE notices SET attempts = attempts + 1, job_id = enqueue_notice(id, delay)
    WHERE id = notice RETURNING * INTO this;
    event := 'notice_delayed';
  END IF;
  IF FOUND AND (delay IS NULL OR this.attempts = 1) THEN
    PERFORM record(this.export_id, event, jsonb_build_object('channel', this.channel, 'why', why));
  END IF;
END $$;
