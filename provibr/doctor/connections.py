"""Whether each database has the connections that all running processes together would use."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from provibr import db
from provibr.config.settings import MAIN, Settings
from provibr.db.limits import Limit, Login, limits
from provibr.doctor.observation import Observation
from provibr.errors import ProvibrError
from provibr.source.connecting import connect_source
from provibr.state import demand
from provibr.state.demand import Figure

_IDLE = {Figure.WEB: demand.IDLE_WEB, Figure.WORKER: demand.IDLE_WORKER}
_FOR_ONE_EXPORT = {Figure.WORKER: 1, Figure.WORKER_AT_EACH_SOURCE: 2}


@dataclass(frozen=True)
class _Use:
    """Of one process at one database."""

    figure: Figure
    most: int
    login: Login


def connections(settings: Settings, state: db.Connection, builds: bool) -> Iterator[Observation]:
    """If no process of the doctor's own kind runs, it counts one with these settings."""
    here = _login(state)
    announced = state.execute(db.query("announced_connections"), [list(map(int, Figure))])
    uses = [
        _Use(Figure(row["figure"]), row["most"], here._replace(role=row["role"]))
        for row in announced
    ]
    own = demand.of_worker(settings) if builds else demand.of_web(settings)
    running = {use.figure for use in uses}
    uses += [_Use(figure, most, here) for figure, most in own.items() if figure not in running]
    found = limits(state, [use.login.role for use in uses])

    reading = [use for use in uses if use.figure == Figure.WORKER_AT_EACH_SOURCE]
    uses = [use for use in uses if use not in reading]
    for name in [MAIN, *settings.source_urls] if builds else []:
        # The check of the source says why it cannot be reached.
        with suppress(ProvibrError), connect_source(settings.for_database(name)) as source:
            login = _login(source)
            uses += [replace(use, login=login) for use in reading]
            found += limits(source)

    distinct = {(limit.server, limit.name): limit for limit in found}.values()
    loads = [(limit, [use for use in uses if limit.binds(use.login)]) for limit in distinct]
    loads.sort(key=lambda load: _room(load[0]) - _most(load[1]))
    verdicts = [_verdict(settings, *load) for load in loads if load[1]]
    yield from [verdict for verdict in verdicts if verdict.level != "ok"] or verdicts[:1]


def _login(connection: db.Connection) -> Login:
    return Login(**db.one(connection.execute(db.query("login"))))


def _room(limit: Limit) -> int:
    return limit.most - limit.kept_free - limit.used_by_others


def _most(uses: list[_Use]) -> int:
    return sum(use.most for use in uses)


def _verdict(settings: Settings, limit: Limit, uses: list[_Use]) -> Observation:
    databases = ", ".join(sorted({use.login.database for use in uses}))
    stated = (
        f"{limit.name} is {limit.most} at database {databases}. "
        f"{_processes(uses)} would use up to {_most(uses)}, and others hold {limit.used_by_others}."
    )
    if _most(uses) <= _room(limit):
        return Observation("ok", "connections", stated)

    enough = _most(uses) + limit.used_by_others
    while _room(replace(limit, most=enough)) < _most(uses):
        enough += 1
    remedy = f"Raise the limit to {enough}{_fewer(settings, limit, uses)}."
    least = sum(_IDLE.get(use.figure, 0) for use in uses)
    least += sum(_FOR_ONE_EXPORT.get(figure, 0) for figure in {use.figure for use in uses})
    if least + limit.used_by_others > limit.most:
        message = f"{stated} To work at all, Provibr needs {least} connections. {remedy}"
        return Observation("error", "connections", message)
    message = f"{stated} When it is busy, exports and pages wait for each other. {remedy}"
    return Observation("warning", "connections", message)


def _workers(uses: list[_Use]) -> int:
    at_state = sum(use.figure == Figure.WORKER for use in uses)
    return at_state or sum(use.login == uses[-1].login for use in uses if use.figure != Figure.WEB)


def _processes(uses: list[_Use]) -> str:
    webs = sum(use.figure == Figure.WEB for use in uses)
    counts = {("worker", "workers"): _workers(uses), ("web process", "web processes"): webs}
    return " and ".join(f"{n} {names[n > 1]}" for names, n in counts.items() if n)


def _fewer(settings: Settings, limit: Limit, uses: list[_Use]) -> str:
    """The highest settings with which these processes fit."""
    for readers in range(settings.source_connections, 0, -1):
        for concurrency in range(settings.concurrency, 0, -1):
            lower = {"concurrency": concurrency, "source_connections": readers}
            figures = demand.of_worker(settings.model_copy(update=lower))
            if sum(figures.get(use.figure, use.most) for use in uses) <= _room(limit):
                return (
                    f", or give each worker PROVIBR_CONCURRENCY={concurrency} and "
                    f"PROVIBR_SOURCE_CONNECTIONS={readers}"
                )
    is_several = _workers(uses) > 1 or sum(use.figure == Figure.WEB for use in uses) > 1
    return ", or run fewer processes" if is_several else ""
