"""datapackage.json: each section's columns, by version 2 of the Data Package standard."""

from dataclasses import dataclass, field

from provibr.archive.bag import Member
from provibr.archive.envelope import Json, dump
from provibr.archive.member_names import top_folder
from provibr.formats.spreadsheet import as_text

# Without it a reader assumes version 1, which has no missing values for a single field.
_PROFILE = "https://datapackage.org/profiles/2.0/datapackage.json"
# These are the defaults, but a reader would guess what is not given.
_CSV_DIALECT = {"delimiter": ",", "skipInitialSpace": False}


@dataclass(frozen=True)
class Field:
    name: str
    table_schema_type: str
    postgres_type: str | None
    description: str | None


@dataclass
class DataPackage:
    export_id: str
    resources: list[Json] = field(default_factory=list)

    def add(self, section: str, title: str, fields: list[Field], member: Member) -> None:
        is_csv = member.path.endswith(".csv")
        resource: Json = {
            "name": f"{section.lower()}.{'csv' if is_csv else 'jsonl'}",
            "type": "table",
            "title": title,
            "schema": {"fields": [_describe(column, is_csv) for column in fields]},
        }
        if not member.size:
            # Frictionless rejects an empty JSON Lines file, and accepts a bare header inline.
            resource["data"] = [[column.name for column in fields]]
        else:
            resource |= {
                "path": member.path.removeprefix("data/"),
                "format": "csv" if is_csv else "jsonl",
                "mediatype": "text/csv" if is_csv else "application/jsonl",
                "encoding": "utf-8",
                "dialect": _CSV_DIALECT if is_csv else {"itemType": "object"},
                "bytes": member.size,
                "hash": f"sha256:{member.sha256}",
            }
        self.resources.append(resource)

    def text(self) -> str:
        name = top_folder(self.export_id)
        return dump({"$schema": _PROFILE, "name": name, "resources": self.resources})


def _describe(column: Field, is_csv: bool) -> Json:
    described: Json = {
        "name": as_text(column.name) if is_csv else column.name,
        "type": column.table_schema_type,
    }
    if column.postgres_type:
        described["postgresType"] = column.postgres_type
    if column.description:
        described["description"] = column.description
    if column.table_schema_type in ("date", "datetime"):
        # Table Schema has no other way to admit Postgres's open ends.
        described["missingValues"] = ["", "infinity", "-infinity"]
    return described
