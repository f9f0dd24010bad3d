CREATE OR REPLACE VIEW provibr.latest_copy AS
SELECT noticed_at, cause, known_until, links_ended, repeated_at FROM provibr.copies
ORDER BY noticed_at DESC LIMIT 1;

CREATE OR REPLACE VIEW provibr.unlogged_journal AS
SELECT j.id, j.at, j.act, j.details, p.deployment FROM provibr.journal j, provibr.policy p
WHERE j.details IS NOT NULL;
