"""What a worker does before it takes a job."""

import logging
from uuid import UUID

from provibr import db
from provibr.catalog.load import load_catalog
from provibr.config.settings import Settings
from provibr.errors import ExportFailure, SettingsError
from provibr.proof.signature import signing_key
from provibr.render import Renderer
from provibr.source.sources import require_addresses
from provibr.state.migrate import connect_migrated
from provibr.state.rights import require_rights
from provibr.store import Stores
from provibr.store.uploads import open_uploads, require_uploads
from provibr.worker.export import Exporter
from provibr.worker.policy import (
    publish_key,
    refuse_foreign_defaults,
    storage_key_problem,
    store_policy,
)

log = logging.getLogger(__name__)


def join_deployment(settings: Settings, stores: Stores, *, drain: bool) -> tuple[Exporter, UUID]:
    """Stops on what a restart would not mend, and stores what web and SQL callers need.

    Returns the worker's exporter, and the identity of the store that it writes to.
    """
    catalog, uploads = load_catalog(settings.catalog), open_uploads(settings)
    if catalog.has_attachments:
        require_uploads(uploads)
    require_addresses(settings, catalog)
    with connect_migrated(settings) as state:
        require_rights(state, builds=True)
        store = stores.current
        try:
            if drain:
                refuse_foreign_defaults(state, settings, store)
            elif problem := storage_key_problem(state, settings):
                log.warning("%s", problem)
            identity = stores.prepare(state)
        except (OSError, ExportFailure) as error:
            failure = store.failure(error) if isinstance(error, OSError) else error
            raise SettingsError(f"{store.location}: {failure}") from None
        key = signing_key(settings)
        state.execute(db.query("register_store"), [identity, store.location])
        publish_key(state, key)
        store_policy(state, settings, catalog, drain=drain)
    return Exporter(settings, stores, uploads, key, Renderer(settings)), identity
