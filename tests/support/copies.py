"""Real backups of a deployment's database, and the ways to bring one back."""

import itertools
import os
import subprocess
from contextlib import ExitStack

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from provibr.db.embedded import Cluster
from tests.soak.deployment import replica_of
from tests.support.waiting import wait_for

_names = (f"copy_{number}" for number in itertools.count())


def ask(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchone()[0] if cursor.description else None


def clone(site, new_database):
    """The URL of a database made with the site's as its template, which nothing may be using."""
    name = conninfo_to_dict(site.database_url)["dbname"]
    others = (
        f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '{name}'"
    )
    ask(make_conninfo(site.database_url, dbname="postgres"), f"SELECT count(*) FROM ({others}) _")
    return new_database(f"TEMPLATE {name}")


def copy_site(site, make_site, url, **settings):
    """A second deployment on this copy of the database, with the first one's settings."""
    return make_site(None, **site.settings | {"catalog": site.catalog.read_text()} | settings
                     | {"database_url": url})  # fmt: skip


class Backups(ExitStack):
    """Each way takes a backup of `live`, and returns a function that brings it back and gives the
    URL. As on a managed service, the database's owner is no superuser."""

    ROLES = (
        "CREATE ROLE tenant LOGIN CREATEROLE; CREATE ROLE provibr_source LOGIN;"
        "CREATE ROLE provibr_worker LOGIN; CREATE ROLE provibr_web LOGIN;"
        "CREATE ROLE provibr_host LOGIN"
    )

    def __enter__(self):
        super().__enter__()
        self.cluster = self.enter_context(Cluster(fsync="off", wal_keep_size="256MB"))
        ask(self.cluster.url(), self.ROLES)
        self.url = self._empty(self.cluster, "live")
        return self

    @staticmethod
    def _empty(cluster, name, options=""):
        cluster.create_database(name, f"OWNER tenant {options}")
        return cluster.url(name, "tenant")

    def _dump(self):
        dump = self.cluster.directory / f"{next(_names)}.dump"
        self.cluster.run("pg_dump", "--format=custom", "--file", dump, self.url)

        def restore(url, *options):
            command = [self.cluster.binaries / "pg_restore", *options, "--dbname", url, dump]
            subprocess.run(command, check=True)
            return url

        return restore

    def dump_into_another_cluster(self):
        restore, other = self._dump(), self.enter_context(Cluster(fsync="off"))
        ask(other.url(), self.ROLES)
        return lambda: restore(self._empty(other, "live"))

    def dump_into_another_database(self):
        restore = self._dump()
        return lambda: restore(self._empty(self.cluster, next(_names)))

    def dump_over_the_same_database(self):
        restore = self._dump()
        return lambda: restore(self.url, "--clean", "--single-transaction")

    def point_in_time_recovery(self):
        recovered = Cluster(
            fsync="off",
            restore_command=f"cp {self.cluster.data}/pg_wal/%f %p",
            recovery_target_name="point",
            recovery_target_action="promote",
        )
        self.callback(recovered.remove)
        options = ["--checkpoint=fast", "--no-sync", "--dbname", self.cluster.url()]
        recovered.run("pg_basebackup", *options, "-D", recovered.data)
        ask(self.cluster.url(), "SELECT pg_create_restore_point('point')")

        def recover():
            ask(self.cluster.url(), "SELECT pg_switch_wal()")
            (signal := recovered.data / "recovery.signal").touch()
            os.chown(signal, recovered.data.stat().st_uid, -1)
            recovered.start()
            wait_for(lambda: not ask(recovered.url(), "SELECT pg_is_in_recovery()"))
            return recovered.url("live", "tenant")

        return recover

    def standby(self):
        """A standby, and a URL that leads to whichever of the two servers is the primary."""
        standby = self.enter_context(replica_of(self.cluster))
        hosts = f"{self.cluster.directory},{standby.directory}"
        return standby, make_conninfo(self.url, host=hosts, target_session_attrs="read-write")

    def cut_off(self, standby):
        """It catches up, and gets nothing more."""
        written = ask(self.cluster.url(), "SELECT pg_current_wal_flush_lsn()")
        wait_for(lambda: ask(standby.url(), f"SELECT pg_last_wal_replay_lsn() >= '{written}'"))
        ask(standby.url(), "ALTER SYSTEM SET primary_conninfo = ''")
        ask(standby.url(), "SELECT pg_reload_conf()")
        wait_for(lambda: not ask(standby.url(), "SELECT count(*) FROM pg_stat_wal_receiver"))

    def fail_over(self, standby):
        self.cluster.stop(crash=True)
        assert ask(standby.url(), "SELECT pg_promote()")
        return standby.url("live", "tenant")
