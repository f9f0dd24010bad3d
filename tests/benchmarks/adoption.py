"""Times `provibr draft` and `provibr check` on 1,000 linked tables, and scores drafts.

Run `python -m tests.benchmarks.adoption [FOLDER]`. Scores need a folder of real applications' table
structures, as docs/performance.md describes.
"""

import gzip
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import click
import psycopg

from provibr.catalog.load import parse_catalog
from provibr.catalog.names import TableName
from provibr.db.embedded import Cluster

SHAPES = ("discourse", "gitlab", "kratos", "mastodon", "miniflux", "odoo", "supabase_auth")
LABELLED = ("adventureworks", "lago", "openstreetmap", "synapse")
TABLES = 1000
RUNS = 5
TARGET_SECONDS = 5


@dataclass(frozen=True)
class Score:
    secrets: int
    secrets_exported: int
    # Tables with a user_id, account_id or identity_id column and no secret.
    linked_tables: int
    linked_sections: int
    # The columns of all sections that are not labelled secret.
    other_columns: int
    other_columns_in: int

    def __str__(self) -> str:
        return (
            f"secrets exported {self.secrets_exported}/{self.secrets}, "
            f"sections {self.linked_sections}/{self.linked_tables} "
            f"({self.linked_sections / self.linked_tables:.1%}), "
            f"columns {self.other_columns_in}/{self.other_columns} "
            f"({self.other_columns_in / self.other_columns:.1%})"
        )


def total(scores: list[Score]) -> Score:
    return Score(*map(sum, zip(*map(astuple, scores), strict=True)))


def read_shape(folder: Path, name: str) -> dict[str, Any]:
    return dict(json.loads((folder / "shapes" / f"{name}.json").read_bytes()))


def score(shape: dict[str, Any], catalog: str) -> Score:
    exported: dict[str, set[str]] = {}
    for section in tomllib.loads(catalog)["section"].values():
        table = ".".join(TableName.parse(section["table"]))
        exported.setdefault(table, set()).update(section["columns"])
    scores = []
    for name, table in shape["tables"].items():
        secrets, listed = set(table.get("secrets", [])), exported.get(name, set())
        links = table["columns"].keys() & {"user_id", "account_id", "identity_id"}
        is_linked = bool(links) and not secrets
        others = table["columns"].keys() - secrets if listed else set()
        counts = (len(secrets), len(secrets & listed), is_linked, is_linked and bool(listed))
        scores.append(Score(*counts, len(others), len(others & listed)))
    return total(scores)


@dataclass(frozen=True)
class LabelledScore:
    owned: int
    missed: list[str]
    secrets: list[str]
    # Links that hand over someone else's rows.
    foreign: list[str]

    def __str__(self) -> str:
        return (
            f"owned tables live {self.owned - len(self.missed)}/{self.owned}, "
            f"secrets {self.secrets}, others' links {self.foreign}"
        )


def load_labelled(folder: Path, cluster: Cluster, url: str) -> dict[str, Any]:
    """Fills the database from the folder's schema.sql.gz, and returns its labels.json."""
    psql = [cluster.binaries / "psql", "-qX", "-v", "ON_ERROR_STOP=1", url]
    script = gzip.decompress((folder / "schema.sql.gz").read_bytes())
    subprocess.run(psql, input=script, check=True, stdout=subprocess.DEVNULL)
    return dict(json.loads((folder / "labels.json").read_bytes()))


def score_labels(labels: dict[str, Any], catalog: str) -> LabelledScore:
    tables, columns, followed = set(), set(), set()
    for section in parse_catalog(catalog).sections.values():
        tables.add(str(section.table))
        columns |= {f"{section.table}.{column}" for column in section.columns}
        names = re.findall(r"\w+", " ".join(section.rows.values()))
        followed |= {f"{section.table}.{name}" for name in names}
    return LabelledScore(
        len(labels["owned"]),
        sorted(set(labels["owned"]) - tables),
        sorted(columns.intersection(labels["secrets"])),
        sorted(followed.intersection(labels["foreign"])),
    )


def linked_tables() -> Iterator[str]:
    """A third hang on the user and the rest on an earlier table. Every one becomes a section."""
    chance = random.Random(0)
    yield "CREATE TABLE users (id bigint PRIMARY KEY, email text, password_hash text)"
    depths: dict[str, int] = {}
    for number in range(1, TABLES):
        name = "t" + "".join("bcdfghjklm"[int(digit)] for digit in f"{number:03}")
        near = [table for table, depth in depths.items() if depth < 6]
        parent = "users" if number % 3 == 1 else chance.choice(near)
        depths[name] = depths.get(parent, 0) + 1
        link = "user_id" if parent == "users" else f"{parent}_id"
        yield (
            f"CREATE TABLE {name} (id bigint PRIMARY KEY, {link} bigint NOT NULL REFERENCES "
            f"{parent}, title text, body text, amount numeric, is_open boolean, position integer,"
            " created_at timestamptz, updated_at timestamptz, extra jsonb, api_token text);"
            f"CREATE INDEX ON {name} ({link})"
        )


def provibr(url: str, catalog: Path, *arguments: str) -> tuple[str, float]:
    inherited = {name: v for name, v in os.environ.items() if not name.startswith("PROVIBR_")}
    started = time.perf_counter()
    result = subprocess.run(
        [sys.executable, "-m", "provibr", *arguments],
        env=inherited | {"PROVIBR_SOURCE_URL": url, "PROVIBR_CATALOG": str(catalog)},
        capture_output=True,
        encoding="utf-8",
    )
    if not result.stdout:
        raise SystemExit(result.stderr)
    return result.stdout, time.perf_counter() - started


def time_commands(cluster: Cluster, catalog: Path) -> bool:
    url = cluster.create_database("thousand")
    with psycopg.connect(url, autocommit=True) as connection:
        for statement in linked_tables():
            connection.execute(statement)
    catalog.write_text(provibr(url, catalog, "draft", "user=users")[0], encoding="utf-8")
    sections = len(tomllib.loads(catalog.read_text("utf-8"))["section"])
    print(f"{TABLES:,} tables, {sections:,} sections, median of {RUNS} runs")
    medians = []
    for arguments in (("draft", "user=users"), ("decide", "--json"), ("check",)):
        times = [provibr(url, catalog, *arguments)[1] for _ in range(RUNS)]
        medians.append(statistics.median(times))
        print(f"  {' '.join(arguments):18}{medians[-1]:.2f} s (slowest {max(times):.2f} s)")
    return max(medians) < TARGET_SECONDS


def score_shapes(folder: Path, cluster: Cluster, catalog: Path) -> None:
    scores = []
    for name in SHAPES:
        url, shape = cluster.create_database(name), read_shape(folder, name)
        with psycopg.connect(url) as connection:
            connection.execute(subprocess.check_output([sys.executable, folder / "sql", name]))
        catalog.write_text(provibr(url, catalog, "draft", f"user={shape['subject']}")[0], "utf-8")
        errors = json.loads(provibr(url, catalog, "check", "--json")[0])["errors"]
        broken = sum(not error["kind"].startswith("undecided") for error in errors)
        scores.append(score(shape, catalog.read_text("utf-8")))
        print(f"  {name:18}{scores[-1]}, not compiling {broken}")
    print(f"  {'all':18}{total(scores)}")


def score_labelled(folder: Path, cluster: Cluster, catalog: Path) -> None:
    for each in sorted(folder.glob("labelled/*/")):
        url = cluster.create_database(each.name)
        labels = load_labelled(each, cluster, url)
        text = provibr(url, catalog, "draft", labels["subject"])[0]
        print(f"  {each.name:18}{score_labels(labels, text)}")


@click.command(help=__doc__)
@click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path), required=False
)
def main(folder: Path | None) -> None:
    with Cluster(fsync="off") as cluster, tempfile.TemporaryDirectory() as scratch:
        catalog = Path(scratch) / "catalog.toml"
        in_time = time_commands(cluster, catalog)
        if folder:
            print("Unedited drafts of the shapes")
            score_shapes(folder, cluster, catalog)
            print("Unedited drafts of the labelled schemas")
            score_labelled(folder, cluster, catalog)
        else:
            print("No scores: name a folder of table structures to get them.")
    if not in_time:
        raise SystemExit(f"A command took longer than the target of {TARGET_SECONDS} s.")


if __name__ == "__main__":
    main()
