"""The stock reasons, which stand for a text in every language that Provibr speaks."""

from typing import Annotated, Literal, get_args

from pydantic import PlainValidator

from provibr.catalog.fields import Entry, Text, text
from provibr.errors import nearest
from provibr.render import in_every_language

Word = Literal["not_personal", "about_others", "internal", "secret", "unlinked"]


def N_(message: str) -> str:
    """Marks a message for bin/translations."""
    return message


_MESSAGES = {
    "not_personal": N_("Holds no personal data."),
    "about_others": N_("Is about other people, whose privacy we must protect."),
    "internal": N_("Serves only to run the service, and says nothing about you."),
    "secret": N_("Holds credentials, which could be misused if they left our systems."),
    "unlinked": N_("No row here can be traced to you."),
    "unlisted": N_("Is not among the columns chosen for these rows."),
}


def stock(word: Word | Literal["unlisted"]) -> dict[str, str]:
    return in_every_language(_MESSAGES[word])


def _word(value: object) -> object:
    if value not in (words := get_args(Word)):
        raise ValueError(
            f"this is no stock reason.{nearest(str(value), words)} Use one of {', '.join(words)}"
        )
    return value


Because = Annotated[Word, PlainValidator(_word, Word)]


class Stock(Entry):
    because: Because


def _reason(value: object) -> object:
    if isinstance(value, dict) and "because" in value:
        return stock(Stock.model_validate(value).because)
    return text(value)


Reason = Annotated[str | dict[str, str], PlainValidator(_reason, Text | Stock)]
