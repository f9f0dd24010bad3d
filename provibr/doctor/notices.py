"""Whether mail can carry the codes of /ask. It sends none."""

from collections.abc import Iterator

from provibr import db
from provibr.config.settings import Settings
from provibr.doctor.observation import Observation
from provibr.state.guests import obstacle


def public_kinds(settings: Settings, state: db.Connection) -> Iterator[Observation]:
    if problem := obstacle(settings.public_kinds, db.one(state.execute(db.query("policy")))):
        yield Observation("error", "mail", problem)
