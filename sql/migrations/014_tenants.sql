-- The hand-off's claim, which a mail's link takes back to the host's sign-in.
ALTER TABLE provibr.people ADD tenant text;
ALTER TABLE provibr.exports ADD tenant text;
DROP FUNCTION IF EXISTS provibr.hand_off, provibr.request_in_person;
