import time

from psycopg.rows import tuple_row

_HELD_UP = """
SELECT pid FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))
"""


def wait_for(condition, timeout=60):
    """The first true value that `condition` returns."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < timeout, f"still waiting after {timeout} s"
        # Asking often would take the cores from what is waited for.
        time.sleep(min(0.03 + waited / 8, 0.25))
    return value


def held_up_by(connection):
    """The backends that wait for a lock of `connection`, once there are any.

    A worker's tasks wait for each other's locks too, so a wait for just any lock proves nothing.
    """
    asking = connection.cursor(row_factory=tuple_row)
    # A prepared query, or one with parameters, keeps its snapshot until the next. A concurrent
    # index build would then wait for `connection` itself.
    return wait_for(lambda: asking.execute(_HELD_UP, prepare=False).fetchall())
