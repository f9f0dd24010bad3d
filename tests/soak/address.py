"""Names that can be made to lead elsewhere, as a mount or a name in DNS can."""

from pathlib import Path
from urllib.parse import quote

from provibr.db.embedded import Cluster


def point(link: Path, target: Path) -> None:
    draft = link.with_suffix(".new")
    draft.symlink_to(target)
    draft.replace(link)


class Address:
    """Of a Postgres server."""

    def __init__(self, directory: Path, cluster: Cluster) -> None:
        self.directory = directory
        self.lead_to(cluster)

    def lead_to(self, cluster: Cluster) -> None:
        self.cluster = cluster
        point(self.directory, cluster.directory)

    def url(self) -> str:
        return f"postgresql://postgres@/postgres?host={quote(str(self.directory))}&port=5432"
