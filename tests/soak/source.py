"""The host: data in which every row names its subject and its instant, and a writer."""

import random
import threading
from contextlib import suppress

import psycopg

SUBJECTS = 8
# The provider knows the subjects up to this one.
CUSTOMERS = 1
PAYMENTS = 20
# Provibr mails 300 codes an hour, and a guest may need a second one.
GUESTS = 200
LETTERS = 3
# In every exported value, so that a search of the logs finds any of them.
VALUE_MARK = "SOAKVALUE"
# At each even version, this subject has a remark that names a colleague, whom an entry names too.
REVIEWED, COLLEAGUE = SUBJECTS, "Zoë Soakley"
SURNAME = "soakley"
# Each database's sections: the first has a row for each subject, and all change together.
DATABASES = {"main": ("accounts", "notes", "entries"), "desk": ("clients", "tickets", "replies")}
SOURCES = DATABASES | {"provider": ("payments",)}
# The lock by which a swap stops the host's writes. It locks no table, which an export would notice.
_NO_SWAP = 1


def schema(database: str) -> str:
    head, few, many = DATABASES[database]
    return f"""
CREATE TABLE {head} (
  account_id int PRIMARY KEY, version int, value text, written_at timestamptz, customer int UNIQUE,
  remark text);
CREATE TABLE {few} (account_id int, n int, version int, value text, PRIMARY KEY (account_id, n));
CREATE TABLE {many} (LIKE {few} INCLUDING ALL, spare int);

CREATE SCHEMA host;
CREATE FUNCTION host.advance(account int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  next int;
BEGIN
  PERFORM pg_advisory_xact_lock_shared({_NO_SWAP});
  UPDATE {head} SET version = version + 1, written_at = clock_timestamp()
  WHERE account_id = account RETURNING version INTO next;
  DELETE FROM {few} WHERE account_id = account;
  DELETE FROM {many} WHERE account_id = account;
  INSERT INTO {few}
  SELECT account, n, next, '{VALUE_MARK}-' || n FROM generate_series(1, 1 + next % 5) n;
  INSERT INTO {many}
  SELECT account, n, next, '{VALUE_MARK}-' || md5(random()::text)
  FROM generate_series(1, 20 + next % 7) n;
  IF account = {REVIEWED} AND '{database}' = 'main' THEN
    UPDATE {head} SET remark = CASE WHEN next % 2 = 0 THEN 'Ask {COLLEAGUE}.' END
    WHERE account_id = account;
    UPDATE {many} SET value = value || ' {COLLEAGUE.upper()}'
    WHERE account_id = account AND n = 1 AND next % 2 = 0;
  END IF;
END $$;

INSERT INTO {head}
SELECT n, 0, '{VALUE_MARK}-' || n, NULL, CASE WHEN n <= {CUSTOMERS} THEN n END
FROM generate_series(1, {SUBJECTS}) n;
SELECT host.advance(n) FROM generate_series(1, {SUBJECTS}) n;
"""


GUESTS_SCHEMA = f"""
CREATE TABLE letters (email text, n int, value text, PRIMARY KEY (email, n));
INSERT INTO letters SELECT 'guest-' || guest || '@example.com', n, '{VALUE_MARK}-' || n
FROM generate_series(0, {GUESTS}) guest, generate_series(1, {LETTERS}) n;
"""


_SUBJECTS_AND_LETTERS = """
schemas = ["public"]

[subject.account]
table = "accounts"
key = "account_id"
label = "value"

[subject.guest]
address = true

[section.letters]
table = "letters"
columns = ["email", "n", "value"]
rows.guest = "lower(email) = :subject"
"""


def catalog(provider_url: str, *sources: str) -> str:
    payments = f"""
[section.payments]
fetch = "{provider_url}"
kinds = ["account"]
key = "customer"
columns = ["account_id", "n", "value"]
"""
    entries = (_sections(name) if name in DATABASES else payments for name in sources)
    return _SUBJECTS_AND_LETTERS + "".join(entries)


def _sections(database: str) -> str:
    """The sleep gives faults and the writer time to land between two sections."""
    head, few, many = DATABASES[database]
    # The worker that reads the desk has the costliest exports. It is as busy with fewer of them.
    pause = 0.3 if database == "desk" else 0.05
    return f"""
[section.{head}]
source = "{database}"
table = "{head}"
columns = ["account_id", "version", "value", "written_at", "customer", "remark"]
review = ["remark"]
rows.account = "account_id = :subject AND (SELECT true FROM pg_sleep({pause}))"

[section.{few}]
source = "{database}"
table = "{few}"
columns = ["account_id", "n", "version", "value"]
rows.account = "account_id = :subject AND (SELECT true FROM pg_sleep({pause}))"

[section.{many}]
source = "{database}"
table = "{many}"
columns = ["account_id", "n", "version", "value"]
rows.account = "account_id = :subject"
omit.spare = "Only there to be rewritten."
"""


def refill(table: str) -> str:
    return f"""
SELECT pg_advisory_xact_lock_shared({_NO_SWAP});
LOCK {table}; CREATE TEMP TABLE kept ON COMMIT DROP AS TABLE {table};
TRUNCATE {table}; INSERT INTO {table} TABLE kept
"""


def swap(*, of_schemas: bool) -> list[str]:
    """Two transactions. The rows are moved, so either table is empty to the wrong snapshot."""
    tables = (*DATABASES["main"], "letters")

    def each(statement: str) -> str:
        return "".join(statement.format(table) for table in tables)

    renaming = (
        "ALTER SCHEMA public RENAME TO retired; ALTER SCHEMA next RENAME TO public"
        if of_schemas
        else "CREATE SCHEMA retired;"
        + each("ALTER TABLE public.{0} SET SCHEMA retired; ALTER TABLE next.{0} SET SCHEMA public;")
    )
    building = each("CREATE TABLE next.{0} (LIKE public.{0} INCLUDING ALL);")
    moving = each(
        "WITH moved AS (DELETE FROM public.{0} RETURNING *) INSERT INTO next.{0} TABLE moved;"
    )
    # A failover can lose the first. A crash can hide the second's commit, and it is sent again.
    return [
        f"DROP SCHEMA IF EXISTS next, retired CASCADE; CREATE SCHEMA next; {building}",
        f"""DO $$ BEGIN IF to_regclass('next.letters') IS NOT NULL THEN
              PERFORM pg_advisory_xact_lock({_NO_SWAP}); {moving} {renaming.rstrip(";")};
            END IF; END $$""",
    ]


def rows_at(version: int) -> list[int]:
    """How many rows a database's sections have while their subject is at this version."""
    return [1, 1 + version % 5, 20 + version % 7]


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
                    connection.execute(
                        "SELECT host.advance(%s)", [self._random.randint(1, SUBJECTS)]
                    )
                    self.commits += 1

    def end(self) -> None:
        self._ended.set()
        self.join()
