"""What a stored value means: show.COLUMN, and the SQL that gives the shown value."""

from functools import cache
from typing import Annotated, Literal, Self

from babel.numbers import list_currencies
from pydantic import AfterValidator, Field, model_validator

from provibr.catalog.fields import Entry, Expression, Text
from provibr.render import localise

# ISO 4217's minor units, where they are not 2. Babel has the digits that people write, which are
# fewer for such as IQD and RSD, and applications store the standard's.
_DECIMALS = {
    0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
    3: "BHD IQD JOD KWD LYD OMR TND",
    4: "CLF UYW",
}
PER_SECOND = {"seconds": 1, "milliseconds": 1000, "microseconds": 1_000_000}
# The years 1 to 9999.
_FIRST_SECOND, _LAST_SECOND = -62_135_596_800, 253_402_300_799


class Show(Entry):
    """A value's meaning, exported beside the value."""

    labels: dict[str, Text] | None = None
    cents: str | None = None
    unix: Literal["seconds", "milliseconds", "microseconds"] | None = None
    sql: Expression | None = None
    name: str | None = Field(None, alias="as")

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if sum(way is not None for way in (self.labels, self.cents, self.unix, self.sql)) != 1:
            raise ValueError("give exactly one of labels, cents, unix and sql")
        if any("\x00" in code for code in self.labels or ()):
            raise ValueError("remove the \\u0000, which Postgres cannot store")
        return self

    def name_beside(self, column: str) -> str:
        return self.name or f"{column}_shown"

    def expression(self, value: str, currency: str | None, language: str) -> str:
        """`value` and `currency` are SQL. Without `currency`, `cents` is itself the code."""
        # Unlike a bare cast, the sum does not compile for text, which could fail on any row.
        number = f"trim_scale(({value} + 0)::numeric)"
        if self.cents:
            return _amount(number, currency or _literal(self.cents))
        if self.unix:
            return _moment(number, self.unix)
        if self.labels:
            cases = " ".join(
                f"WHEN {_literal(code)} THEN {_literal(localise(label, language) or code)}"
                for code, label in self.labels.items()
            )
            return f'CASE {value}::text COLLATE "C" {cases} ELSE {value}::text END'
        return str(self.sql)


# An empty `labels` records that the codes are to stay as they are.
Shows = Annotated[
    dict[str, Show],
    AfterValidator(lambda shows: {c: s for c, s in shows.items() if s.labels != {}}),
]


@cache
def currencies() -> frozenset[str]:
    return frozenset(list_currencies())


def _literal(text: str) -> str:
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def _amount(number: str, currency: str) -> str:
    """Null in an unknown currency, since nothing says where the point goes."""
    code = f'upper(btrim({currency}::text COLLATE "C"))'
    by_decimals = _DECIMALS | {2: " ".join(sorted(currencies()))}
    units = " ".join(
        f"WHEN mod(strpos('{codes}', {code}), 4) = 1 THEN 1e-{decimals}"
        for decimals, codes in by_decimals.items()
    )
    return f"CASE WHEN length({code}) = 3 THEN {number} * CASE {units} END || ' ' || {code} END"


def _moment(number: str, unit: str) -> str:
    """Null for 0, which stands for never, and for what cannot be a date."""
    per = PER_SECOND[unit]
    return (
        f"CASE WHEN {number} <> 0 AND {number} BETWEEN {_FIRST_SECOND * per} AND"
        f" {_LAST_SECOND * per} THEN to_timestamp(div({number}, {per}))"
        f" + mod({number}, {per}) * interval '1 {unit}' END"
    )
