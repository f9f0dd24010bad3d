"""Pages and API. Needs neither the catalog, the signing key nor the source."""

from provibr.web.app import create_app

__all__ = ["create_app"]
