"""Whatever is the first to use a copy notices it, before it does anything else."""

import subprocess

import psycopg
import pytest

from tests.support.copies import ask, clone

# Each is true if it gave what the backup had.
USES = {
    "link": "SELECT provibr.spend_link(export_id, id, 'b', 'k') FROM provibr.links"
    " WHERE transfer IS NULL",
    "resuming": "SELECT provibr.begin_response(export_id, id) FROM provibr.links"
    " WHERE transfer IS NOT NULL",
    "sending": "SELECT provibr.report_transfer(id, 0, 1, true) FROM provibr.links"
    " WHERE transfer IS NOT NULL",
    "new link": "SELECT provibr.renew_link(export_id) FROM provibr.links"
    " WHERE transfer IS NOT NULL",
    "session": "SELECT count(*) > 0 FROM provibr.signed_in",
    "hand-off": "SELECT provibr.use_assertion('jti', now() - interval '2s', now() + interval '9s')",
    "guess": "SELECT provibr.begin_guess('a@example.com', 'm', 'c', 'b') ->> 'salt' IS NOT NULL",
}


@pytest.fixture(scope="module")
def site(make_module_site):
    site = make_module_site()
    site.build()
    broken = site.build()["id"]
    site.worker.stop()
    site.queue()
    site.sql(f"""
        SELECT provibr.spend_link(export_id, id, 'b', 'k'),
               provibr.end_transfer(export_id, id, 1, false)
        FROM provibr.links WHERE export_id = '{broken}';
        INSERT INTO provibr.people (sub, is_support, subjects, modules, labels)
        VALUES ('a', false, '{{}}', '{{}}', '{{}}');
        SELECT provibr.open_session('cookie', 'a');
        INSERT INTO provibr.codes (address, expires_at, salt, hash, browser)
        VALUES ('a@example.com', now() + '9 minutes', 'salt', 'hash', 'b')
    """)  # fmt: skip
    return site


@pytest.fixture
def copy(site, new_database):
    yield (url := clone(site, new_database))
    new_database.drop(url)


@pytest.mark.parametrize("use", USES)
def test_what_works_in_the_original_does_not_in_a_copy(site, copy, use):
    with psycopg.connect(site.database_url) as original:
        assert original.execute(USES[use]).fetchone() == (True,)
        original.rollback()
    assert ask(copy, USES[use]) is False


def test_a_request_in_the_copy_is_its_own_and_a_rollback_hides_nothing(copy):
    request = "SELECT provibr.request_export('user', '1', 'new')"
    with psycopg.connect(copy) as host:
        host.execute(request)
        host.rollback()
        with host.transaction(), host.transaction():
            host.execute(request)
    ask(copy, "SELECT provibr.notice_copy()")
    assert ask(copy, "SELECT array_agg(links_ended) FROM provibr.copies") == [2]
    assert ask(copy, "SELECT inherited FROM provibr.exports WHERE requester = 'new'") is None


def test_a_response_whose_start_the_copy_missed_ends_without_an_error(copy):
    unspent = "FROM provibr.links WHERE transfer IS NULL"
    assert not ask(copy, f"SELECT provibr.report_transfer(id, 0, 1, true) {unspent}")
    ask(copy, f"SELECT provibr.end_transfer(export_id, id, 1, false) {unspent}")
    assert ask(copy, f"SELECT is_ended_by_copy {unspent}")


def test_damage_behind_an_ended_link_builds_nothing(copy):
    ask(copy, "SELECT provibr.report_damage(export_id, 'gone') FROM provibr.links")
    assert ask(copy, "SELECT count(*) FROM provibr.exports") == 3


def test_a_restore_that_is_under_way_is_an_outage(site, cluster, database):
    def restore(*sections):
        dump = subprocess.check_output(
            [cluster.binaries / "pg_dump", "--format=custom", site.database_url]
        )
        command = [cluster.binaries / "pg_restore", *sections, "--dbname", database]
        subprocess.run(command, input=dump, check=True)

    restore("--section=pre-data", "--section=data")
    with pytest.raises(psycopg.OperationalError, match="still being restored"):
        ask(database, USES["link"])
    restore("--section=post-data")
    assert ask(database, USES["link"]) is False
