"""The host: data in which every row names its subject and its instant, and a writer."""

import random
import threading
from contextlib import suppress

import psycopg

SUBJECTS = 12
# In every exported value, so that a search of the logs finds any of them.
VALUE_MARK = "SOAKVALUE"
SECTIONS = ("accounts", "notes", "entries")

SCHEMA = f"""
CREATE TABLE accounts (id int PRIMARY KEY, version int, value text, written_at timestamptz);
CREATE TABLE notes (account_id int, n int, version int, value text, PRIMARY KEY (account_id, n));
CREATE TABLE entries (LIKE notes INCLUDING ALL, spare int);

CREATE FUNCTION advance(account int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  next int;
BEGIN
  UPDATE accounts SET version = version + 1, written_at = clock_timestamp()
  WHERE id = account RETURNING version INTO next;
  DELETE FROM notes WHERE account_id = account;
  DELETE FROM entries WHERE account_id = account;
  INSERT INTO notes
  SELECT account, n, next, '{VALUE_MARK}-' || n FROM generate_series(1, 1 + next % 5) n;
  INSERT INTO entries
  SELECT account, n, next, '{VALUE_MARK}-' || md5(random()::text)
  FROM generate_series(1, 300 + next % 7) n;
END $$;

INSERT INTO accounts SELECT n, 0, '{VALUE_MARK}-' || n FROM generate_series(1, {SUBJECTS}) n;
SELECT advance(n) FROM generate_series(1, {SUBJECTS}) n;
"""

# The sleep gives faults and the writer time to land between two sections.
CATALOG = """
[subject.account]
table = "accounts"
key = "id"
label = "value"

[section.accounts]
table = "accounts"
columns = ["id", "version", "value", "written_at"]
rows.account = "id = :subject AND (SELECT true FROM pg_sleep(0.2))"

[section.notes]
table = "notes"
columns = ["account_id", "n", "version", "value"]
rows.account = "account_id = :subject AND (SELECT true FROM pg_sleep(0.2))"

[section.entries]
table = "entries"
columns = ["account_id", "n", "version", "value"]
rows.account = "account_id = :subject"
omit.spare = "Only there to be rewritten."
"""


def rows_at(version: int) -> dict[str, int]:
    """How many rows each section has while its subject is at this version."""
    return {"accounts": 1, "notes": 1 + version % 5, "entries": 300 + version % 7}


class Writer(threading.Thread):
    def __init__(self, url: str, seed: int) -> None:
        super().__init__(daemon=True)
        self.commits = 0
        self._url = url
        self._random = random.Random(seed)
        self._ended = threading.Event()

    def run(self) -> None:
        while not self._ended.wait(0.1):
            with (
                suppress(psycopg.OperationalError),
                psycopg.connect(self._url, autocommit=True) as connection,
            ):
                while not self._ended.wait(0.1):
                    connection.execute("SELECT advance(%s)", [self._random.randint(1, SUBJECTS)])
                    self.commits += 1

    def end(self) -> None:
        self._ended.set()
        self.join()
