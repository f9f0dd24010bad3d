"""Opens a held export as the source of its release."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from provibr.archive.review.dossier import Dossier
from provibr.archive.review.held import HeldArchive
from provibr.archive.review.replay import Replay
from provibr.archive.review.strikes import LISTED_REASONS, Strikes
from provibr.db import query
from provibr.errors import CatalogError, ExportFailure
from provibr.render import Renderer
from provibr.store import StoreAway, Stores
from provibr.store.encryption import WrongKey
from provibr.store.reading import Archive, Damaged, Unreadable
from provibr.worker.attempt import Attempt


@contextmanager
def replaying(attempt: Attempt, kind: str, stores: Stores, renderer: Renderer) -> Iterator[Replay]:
    state, scratch = attempt.state, stores.current.scratch
    files = {f["part"]: f for f in state.execute(query("held_files"), [attempt.export_id])}
    sealed = [row["sealed"] for row in state.execute(query("strikes"), [attempt.export_id])]
    # A cancel takes both away.
    attempt.require_current()

    def reason_of(reason: str, language: str) -> str | dict[str, str]:
        if reason not in LISTED_REASONS:
            return strikes.in_words(reason)
        # A page in another language translates the English, so that a worker need not load all.
        words = {each: renderer.render("review/reasons.json", each) for each in ("en", language)}
        return {each: json.loads(text)[reason] for each, text in words.items()}

    with ExitStack() as stack:
        with _explained(), closing(Dossier(stores, files["dossier"])) as dossier:
            strikes = Strikes(map(dossier.seal.strike, sealed))
            with closing(Archive(stores, files["archive"])) as archive:
                copy = stack.enter_context(scratch())
                held = HeldArchive(archive, files["archive"]["sha256"], copy)
            replay = Replay(kind, dossier, held, strikes, reason_of, scratch, attempt.check)
        yield replay


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Damaged as damage:
        message = f"The held file is {damage.why}, so nothing was released. Ask again."
        raise ExportFailure("held_file", message) from None
    except (StoreAway, Unreadable, WrongKey) as error:
        raise ExportFailure("held_file", str(error), transient=True) from None
    except CatalogError:
        message = "This version cannot read the catalog that the export was built with. Ask again."
        raise ExportFailure("held_file", message) from None
