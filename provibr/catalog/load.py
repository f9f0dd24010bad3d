"""Reads a catalog file, and says in the file's own terms what is wrong with it."""

import hashlib
import tomllib
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from provibr.catalog import model, notice, reasons, sections, show, subjects
from provibr.catalog.fields import Entry
from provibr.catalog.model import Catalog
from provibr.errors import CatalogError, nearest

MAX_BYTES = 10_000_000

# Which entry stands at a place, by the place's first key and its depth.
_ENTRIES: dict[tuple[str, int], type[Entry]] = {
    ("subject", 2): subjects.Subject,
    ("subject", 3): subjects.RowSecurity,
    ("source", 2): model.Source,
    ("source", 4): subjects.RowSecurity,
    ("section", 2): sections.Section,
    ("section", 4): sections.Mask,
    ("exclude", 2): model.Exclusion,
    ("exclude", 4): reasons.Stock,
    ("group", 2): model.Group,
    ("accept", 2): model.Acceptance,
    ("notice", 1): notice.Notice,
    ("notice", 2): notice.FromTenant,
}
_IN_SECTION: dict[str, type[Entry]] = {
    "mask": sections.Mask,
    "rows": sections.Via,
    "lookup": sections.Lookup,
    "show": show.Show,
    "skip": reasons.Stock,
}
_REMEDIES = {
    "date": "write a date like 2026-01-31",
    "dict": "this takes keys of its own, like name.key = value",
    "model": "this takes keys of its own, like name.key = value",
    "list": 'write a list, like ["id", "name"]',
    "string": "write text in quotes",
    "too": "this is empty. Give it at least one entry",
}
# What a word processor or a web page leaves in text that was copied from it.
_PASTED = {
    "“": ' Use straight quotes ("), not curly ones.',
    "\N{NO-BREAK SPACE}": " The file has no-break spaces: outside quotes, use plain ones.",
}


def read_catalog_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise CatalogError(str(path), ["is over 10 MB. Is PROVIBR_CATALOG the right file?"])
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        problem = (
            f"{error.strerror}. Set PROVIBR_CATALOG to your catalog, "
            "or start one with `provibr draft KIND=TABLE`."
        )
    except UnicodeDecodeError:
        problem = "is not UTF-8. Save it again with the encoding UTF-8."
    raise CatalogError(str(path), [problem])


def load_catalog(path: Path) -> Catalog:
    return parse_catalog(read_catalog_text(path), str(path))


# The worker reads the file for each export, and it seldom changes.
@lru_cache(maxsize=1)
def parse_catalog(text: str, file: str = "catalog") -> Catalog:
    try:
        catalog = Catalog.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        hint = "".join(words for pasted, words in _PASTED.items() if pasted in text)
        raise CatalogError(file, [f"is not valid TOML: {error}. Mend that line.{hint}"]) from None
    except RecursionError:
        raise CatalogError(file, ["is nested too deeply to be a catalog."]) from None
    except ValidationError as error:
        raise CatalogError(file, [_describe(problem) for problem in error.errors()]) from None
    # All that tomllib lets through is Python's refusal of an integer with thousands of digits.
    except ValueError:
        raise CatalogError(file, ["has a number that is too long. Put it in quotes."]) from None
    catalog._text = text
    catalog._sha256 = hashlib.sha256(text.encode()).hexdigest()
    return catalog


def _describe(problem: ErrorDetails) -> str:
    place = [str(part) for part in problem["loc"] if part != "[key]"]
    if problem["type"] == "extra_forbidden":
        entry = _ENTRIES.get((place[0], len(place) - 1), Catalog)
        if entry is sections.Mask:
            entry = _IN_SECTION[place[2]]
        keys = [field.alias or name for name, field in entry.model_fields.items()]
        message = f"unknown key.{nearest(place[-1], keys, 0)} Valid here: {', '.join(keys)}"
    elif problem["type"] == "missing":
        message = f"is missing. Add {place[-1]}"
    else:
        own_words = problem["msg"].removeprefix("Value error, ")
        message = _REMEDIES.get(problem["type"].split("_")[0], own_words)
    ending = "" if message.endswith("?") else "."
    return f"{'.'.join(place)}: {message}{ending}".removeprefix(": ")
