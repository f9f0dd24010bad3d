"""With no worker, `provibr expire` keeps every term, or exits 1."""

import shutil

import pytest

from tests.support.faults import end_last_statements, hold
from tests.support.stores import BUCKET, KEY, held_by, stores_of

ROWS = """
INSERT INTO provibr.people (sub, is_support, subjects, modules, labels, handed_off_at)
VALUES ('gone', false, '{}', '{}', '{}', now());
SELECT provibr.open_session('cookie', 'gone'), provibr.use_assertion('jti', now(), now()),
       provibr.place_hold('gone', 'agent', 'Why'), provibr.forget('user', '9');
SELECT provibr.lift_hold(provibr.hold_on('gone'), 'agent', 'Why'),
       provibr.open_case('user', '2', 'letter', 'agent', 'Why', current_date, 'letter'),
       provibr.count_code_use('send', 'client', 'mailbox');
INSERT INTO provibr.codes (address, expires_at) VALUES ('guest@example.com', now() + '9 minutes');
SELECT provibr.spend_link(export_id, id, 'browser', 'key') FROM provibr.links;
INSERT INTO provibr.notices (export_id, channel) SELECT export_id, 'mail' FROM provibr.links
"""
# Every time that the schema holds, whichever tables it has.
DAYS_PASS = """
SET LOCAL session_replication_role = replica;
DO $$ DECLARE c record; BEGIN
  FOR c IN SELECT table_name, column_name FROM information_schema.columns
           JOIN information_schema.tables USING (table_schema, table_name)
           WHERE table_schema = 'provibr' AND table_type = 'BASE TABLE' AND is_generated = 'NEVER'
             AND data_type = 'timestamp with time zone'
  LOOP
    EXECUTE format('UPDATE provibr.%1$I SET %2$I = %2$I - interval ''130 days''',
                   c.table_name, c.column_name);
  END LOOP;
END $$
"""
# Those that name nobody, and those of the export that still waits for a worker.
KEPT = {
    *("migrations", "policy", "home", "stores", "signing_keys", "journal", "case_counts"),
    *("exports", "events", "cases"),
}


def kill_a_worker_in_mid_write(site):
    with hold(site, "rename") as reached:
        export = site.queue(requester="waiting")
        reached()
        site.worker.kill()
        site.worker.wait()
        end_last_statements(site)
    return export


def test_nothing_outlasts_its_term(make_site, in_store, request):
    site = make_site(**in_store)
    site.build()
    waiting = kill_a_worker_in_mid_write(site)
    if (url := str(in_store["store"])).startswith("s3://"):
        # It was killed before its upload began. A moment later it would have left this.
        s3 = request.getfixturevalue(request.node.callspec.params["in_store"])
        key = f"{url.rpartition('/')[2]}/{waiting}-1.zip.enc"
        s3.client.create_multipart_upload(Bucket=BUCKET, Key=key)
    site.sql(ROWS)
    site.sql(DAYS_PASS)
    with stores_of(site) as stores:
        assert sorted(unfinished for _, unfinished in held_by(stores.current)) == [False, True]
        result = site.run("expire")
        assert (result.returncode, held_by(stores.current)) == (0, []), result.stderr

    tables = site.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'provibr'")
    names = {row["tablename"] for row in tables if "procrastinate" not in row["tablename"]}
    assert [name for name in names - KEPT if site.sql(f"TABLE provibr.{name}")] == []
    assert site.sql("SELECT id, state FROM provibr.exports") == [{"id": waiting, "state": "queued"}]
    assert site.sql("SELECT requester FROM provibr.cases") == [{"requester": "waiting"}]
    assert site.sql("TABLE provibr.unlogged_journal") == []


@pytest.mark.long
def test_it_fails_while_a_store_with_only_a_half_written_file_is_out_of_reach(site):
    site.start_worker()
    kill_a_worker_in_mid_write(site)
    elsewhere = site.run("expire", export_dir=site.folder / "unmounted")
    assert (elsewhere.returncode, "not swept" in elsewhere.stderr) == (1, True)
    assert len(site.files()) == 1

    # Cron's own settings may name another store. Once that one is empty, it may go.
    site.sql(DAYS_PASS)
    other = site.run("expire", store="postgres", storage_key=KEY, export_dir=None)
    assert (other.returncode, site.files()) == (0, []), other.stderr
    shutil.rmtree(site.exports)
    assert site.run("expire").returncode == 0
