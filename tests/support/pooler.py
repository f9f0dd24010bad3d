import os
from contextlib import contextmanager

from psycopg.conninfo import conninfo_to_dict

from tests.support.site import Process, free_port


@contextmanager
def pgbouncer(program, site, mode, round_robin=0, size=50):
    """The URL of the site's database behind PgBouncer."""
    port, server = free_port(), conninfo_to_dict(site.database_url)
    configuration = site.folder / "pgbouncer.ini"
    configuration.write_text(
        f"[databases]\npooled = host={server['host']} dbname={server['dbname']} user=postgres\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = any\npool_mode = {mode}\nserver_round_robin = {round_robin}\n"
        f"default_pool_size = {size}\n"
    )
    as_nobody = ["--user=nobody"] if os.geteuid() == 0 else []
    with Process([program, *as_nobody, configuration], site.folder / "pgbouncer.log") as process:
        try:
            process.wait_for_log("process up")
            yield f"postgresql://postgres@127.0.0.1:{port}/pooled"
        finally:
            process.kill()
