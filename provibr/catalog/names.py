"""Table names, as the catalog writes them and as SQL needs them."""

import re
from typing import NamedTuple

_PLAIN = r"[^\W\d][\w$]*"
_PART = rf'\s*({_PLAIN}|"(?:[^"\x00]|"")+")\s*'


def quote(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'


def _unquote(part: str) -> str:
    if part.startswith('"'):
        return part[1:-1].replace('""', '"')
    # Postgres folds only ASCII letters.
    return part.encode().lower().decode()


def spell(identifier: str) -> str:
    plain = re.fullmatch(_PLAIN, identifier) and _unquote(identifier) == identifier
    return identifier if plain else quote(identifier)


class TableName(NamedTuple):
    schema: str
    name: str

    @classmethod
    def parse(cls, text: str) -> "TableName":
        match = re.fullmatch(rf"(?:{_PART}\.)?{_PART}", text)
        if not match:
            raise ValueError(
                f"{text!r} is not a table name. Write table or schema.table, with SQL's double "
                "quotes around a part that has capitals, spaces or punctuation: '\"Order Items\"'"
            )
        return cls(_unquote(match[1] or "public"), _unquote(match[2]))

    @property
    def sql(self) -> str:
        return f"{quote(self.schema)}.{quote(self.name)}"

    def __str__(self) -> str:
        """The catalog's spelling, which `parse` reads back."""
        prefix = "" if self.schema == "public" else spell(self.schema) + "."
        return prefix + spell(self.name)
