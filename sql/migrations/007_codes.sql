-- The code that proves an address. The worker makes it when it mails it, and stores only its hash.
CREATE TABLE provibr.codes (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  address text NOT NULL UNIQUE,
  -- The form that asked, so that a double click sends one mail.
  form text,
  locale text,
  expires_at timestamptz NOT NULL,
  job_id bigint,
  attempts integer NOT NULL DEFAULT 0,
  is_mailed boolean NOT NULL DEFAULT false,
  salt bytea,
  hash bytea,
  tries integer NOT NULL DEFAULT 0,
  -- The form that entered it, which may do so again for a moment: a double tap drops one answer.
  spent_by text
);

-- The last day's sends and wrong guesses. `who` is an HMAC of a mailbox or a client, or empty.
CREATE TABLE provibr.code_uses (
  id uuid NOT NULL,
  action text NOT NULL CHECK (action IN ('send', 'guess')),
  scope text NOT NULL CHECK (scope IN ('mailbox', 'client', 'all')),
  who bytea NOT NULL,
  at timestamptz NOT NULL DEFAULT clock_timestamp(),
  PRIMARY KEY (id, scope)
);
CREATE INDEX code_uses_counted ON provibr.code_uses (action, scope, who, at);

-- Beside `contents`, which is too large to read for each card.
ALTER TABLE provibr.exports ADD holds_nothing boolean NOT NULL DEFAULT false;
