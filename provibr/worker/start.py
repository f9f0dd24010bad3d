"""What a worker does before it takes a job."""

from uuid import UUID

from provibr import db
from provibr.archive.workbook.scratch import prepare_for_workbooks
from provibr.catalog.load import load_catalog
from provibr.config.settings import Settings
from provibr.errors import ExportFailure, SettingsError
from provibr.render import Renderer
from provibr.source.sources import require_addresses
from provibr.state.keys import admit_keys, signing_key_problem, storage_key_problem
from provibr.state.migrate import connect_migrated
from provibr.state.rights import require_rights
from provibr.state.serving import require_serving
from provibr.store import Store, Stores
from provibr.store.uploads import open_uploads, require_uploads
from provibr.worker.export import Exporter
from provibr.worker.policy import store_policy


def join_deployment(settings: Settings, stores: Stores) -> tuple[Exporter, UUID]:
    """Stops on what a restart would not mend, and stores what web and SQL callers need.

    Returns the worker's exporter, and the identity of the store that it writes to.
    """
    catalog, uploads = load_catalog(settings.catalog), open_uploads(settings)
    if catalog.has_attachments:
        require_uploads(uploads)
    require_addresses(settings, catalog)
    if settings.csv:
        prepare_for_workbooks()
    with connect_migrated(settings) as state:
        require_rights(state, builds=True)
        require_serving(state)
        store = stores.current
        try:
            _refuse_strangers(state, settings, store)
            identity = stores.prepare(state)
        except (OSError, ExportFailure) as error:
            failure = store.failure(error) if isinstance(error, OSError) else error
            raise SettingsError(f"{store.location}: {failure}") from None
        key = admit_keys(state, settings)
        state.execute(db.query("register_store"), [identity, store.location])
        store_policy(state, settings, catalog)
    return Exporter(settings, stores, uploads, key, Renderer(settings)), identity


def _refuse_strangers(state: db.Connection, settings: Settings, store: Store) -> None:
    problems = [
        signing_key_problem(state, settings),
        default_directory_problem(state, settings, store),
        storage_key_problem(state, settings),
    ]
    if any(problems):
        raise SettingsError("\n".join(filter(None, problems)))


def default_directory_problem(state: db.Connection, settings: Settings, store: Store) -> str | None:
    if settings.store or settings.export_dir:
        return None
    used = {row["marker"]: row["path"] for row in state.execute(db.query("deployments_stores"))}
    if not used or store.identity() in used:
        return None
    return (
        "Neither PROVIBR_STORE nor PROVIBR_EXPORT_DIR is set, and web would not find archives in "
        f"{store.location}. Name the deployment's store: {', '.join(sorted(set(used.values())))}."
    )
