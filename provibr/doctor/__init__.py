"""`provibr doctor`: what is wrong with a deployment, and how to mend it. It changes nothing."""

from collections.abc import Iterator
from contextlib import ExitStack

from provibr import db
from provibr.config.settings import Settings
from provibr.doctor import checklist, copies, database, files, notices, source, store, web
from provibr.doctor.connections import connections
from provibr.doctor.observation import Observation, guarded, reported

__all__ = ["Observation", "examine"]


def examine(settings: Settings, role: str = "all") -> Iterator[Observation]:
    """`role` is all, worker or web. A check that needs what an earlier one lacks is left out."""
    builds, serves = role != "web", role != "worker"
    with ExitStack() as stack:
        state = None
        is_reachable = yield from reported("database", database.state_route(settings))
        if (
            is_reachable
            and (yield from reported("schema", database.schema(settings)))
            and (yield from reported("grants", database.grants(settings, builds)))
        ):
            with guarded("database") as failures:
                state = stack.enter_context(db.connect_state(settings))
            yield from failures
        if state:
            yield from reported("worker", database.workers(state))
            yield from reported("connections", connections(settings, state, builds))
            yield from reported("restore", copies.copies(state))
            yield from reported("cases", checklist.cases(state))
        yield from reported(store.check_name(settings), store.store(settings, state, builds))
        if builds:
            yield from reported("key", files.key(settings, state))
            yield from reported("catalog", source.catalog(settings, is_reachable))
        if serves:
            if state:
                yield from reported("mail", notices.public_kinds(settings, state))
            yield from reported("secret", web.secret(settings))
            yield from reported("address", web.addresses(settings))
            yield from reported("operations", web.operations(settings, is_reachable))
