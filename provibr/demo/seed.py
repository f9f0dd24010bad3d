"""The sample hosting platform's data, for the demo and the tests."""

from pathlib import Path

import psycopg

_HERE = Path(__file__).resolve().parent

CATALOG = _HERE / "catalog.toml"
OPERATIONS_VIEW = "drawer_operation"


def seed_other_sources(forum_url: str, catalog: Path, host_url: str) -> None:
    """Fills the forum's database, and writes a catalog that has every source."""
    with psycopg.connect(forum_url, client_encoding="UTF8") as connection:
        connection.execute((_HERE / "forum.sql").read_bytes())
    others = (_HERE / "other_sources.toml").read_text("utf-8").replace('"HOST/', f'"{host_url}/')
    catalog.write_text(CATALOG.read_text("utf-8") + others, "utf-8")


def seed(database_url: str, attachment_dir: Path) -> None:
    """Fills an empty database, and writes the files that its rows name into `attachment_dir`."""
    with psycopg.connect(database_url, client_encoding="UTF8") as connection:
        for script in sorted((_HERE / "schema").glob("*.sql")):
            connection.execute(script.read_bytes())
        attachments = connection.execute(
            "SELECT path, body FROM ticket_attachment JOIN ticket_message USING (ticket_id)"
            " WHERE person_id IS NOT NULL"
        ).fetchall()
    for path, message in attachments:
        file = attachment_dir / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{path}\n\nSent to support with this message:\n{message}\n", "utf-8")
