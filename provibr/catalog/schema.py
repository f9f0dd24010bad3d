"""Writes schema.json, the catalog's JSON Schema: `python -m provibr.catalog.schema`."""

import json
from pathlib import Path

from provibr.catalog.model import Catalog

FILE = Path(__file__).with_name("schema.json")


def text() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | Catalog.model_json_schema(), indent=2) + "\n"


if __name__ == "__main__":
    FILE.write_text(text(), encoding="utf-8")
