"""Whether a column looks secret or opaque, by its name, its type, its table and its neighbours."""

from provibr.schema import secret_words as lists
from provibr.schema.datatypes import DataType
from provibr.schema.introspect import Column, Relation
from provibr.schema.references.people import column_words
from provibr.schema.references.words import table_words, unglue, words


def _parts(column: str) -> tuple[str, ...]:
    *first, last = words(column) or ("",)
    return (*first, *((last,) if last in lists.WHOLE_WORDS else unglue(last, lists.COLUMN_ENDINGS)))


def secret_evidence(table: Relation, column: Column, data_type: DataType) -> str | None:
    """Why the column looks like a secret, if it does."""
    family, parts, holder = data_type.family, _parts(column.name), table_words(table.name.name)
    if family in ("plain", "enum"):
        return None
    if column.comment and (mark := lists.MARKED.search(column.comment)):
        return f"its comment says '{mark[0]}'"
    # In a table of currencies, `code` is a currency code.
    if len(parts) == 1 and holder[-1] in lists.HARMLESS.get(parts[0], ()):
        return None
    if parts == ("number",) and holder[-1].endswith("card"):
        return "it is a card's number"
    if family == "number":
        is_secret = parts[-1] in lists.SECRET_NUMBER and not _is_harmless(parts[-1], parts)
        if is_secret or (parts[-1] != "id" and lists.SECRET_PAIRS.fullmatch(" ".join(parts[-2:]))):
            return f"its name ends in '{parts[-1]}'"
        return None
    if parts[-1] in lists.ABOUT:
        return None
    if found := secret_word(words(column.name)) or secret_word(parts):
        return f"its name has '{found}'"
    if parts[0] == "answer" and "security" in holder:
        return "it answers a security question"
    if (
        parts == ("state",)
        and family == "text"
        and lists.SIGN_IN_FLOW.search(table.name.name.lower())
    ):
        return "the state of a sign-in is a nonce"
    # An address in such a table is that of whatever the row is, as an invoice's `hosted_url`.
    is_the_rows = holder[-1] in lists.OPENED_BY_ADDRESS and lists.PICTURE.isdisjoint(parts)
    if parts[-1] in lists.ADDRESS and (is_the_rows or lists.ADDRESS_THAT_OPENS.intersection(parts)):
        return "such an address often has a credential in it"
    if parts[-1] in lists.ID and lists.ID_THAT_OPENS.intersection(parts[-2:]):
        return "whoever has such an id can often use it"
    is_an_id = len(parts) == 1 and parts[0] in lists.ID
    if is_an_id and parts != ("id",) and lists.SHARED.intersection(holder[:-1]):
        return "whoever has such an id can often open what is shared"
    if is_an_id and _is_a_ticket(table):
        return "the row expires, and whoever has its id can often use it"
    if len(parts) > 1 and parts[-1] in lists.ACCOUNT_ELSEWHERE:
        for other in table.columns:
            if words(other)[:-1] == parts[:-1] and secret_word(words(other)[-1:]):
                return f"it is half of a sign-in, with {other}"
    return _by_table(table, column, data_type)


def _is_a_ticket(table: Relation) -> bool:
    marks = {" ".join(w for w in words(column) if w not in lists.WHEN) for column in table.columns}
    is_once = lists.USED_UP & marks or table_words(table.name.name)[-1] in lists.TICKET
    return bool(is_once and lists.EXPIRY & column_words(table))


def _is_harmless(word: str, parts: tuple[str, ...]) -> bool:
    return parts[parts.index(word) - 1] in lists.HARMLESS.get(word, ())


def secret_word(parts: tuple[str, ...]) -> str | None:
    for word in parts:
        if word in lists.SECRET or lists.SECRET_INSIDE_A_WORD.search(word):
            return word
        if word in lists.HARMLESS and not _is_harmless(word, parts):
            return word
    if parts and parts[-1] in lists.SECRET_AT_THE_END:
        return parts[-1]
    pair = lists.SECRET_PAIRS.search(" ".join(parts))
    return pair[0] if pair else None


def _ends_as_a_credential(word: str) -> bool:
    parts = unglue(word, lists.TABLE_ENDINGS)
    return len(parts) > 1 and word not in lists.WHOLE_WORDS and not _is_harmless(parts[-1], parts)


def _by_table(table: Relation, column: Column, data_type: DataType) -> str | None:
    """In a table of credentials, the secret can have any name. It can even be the row's id."""
    telling = [
        word
        for word in table_words(table.name.name)
        if word in lists.CREDENTIAL_TABLE
        or lists.SECRET_INSIDE_A_WORD.search(word)
        or _ends_as_a_credential(word)
    ]
    parts = _parts(column.name)
    if not telling or parts[-1] in lists.DESCRIPTIVE or _is_harmless(parts[-1], parts):
        return None
    refers = any(column.name in key.columns for key in table.foreign_keys)
    is_a_uuid = data_type.family == "uuid" and words(column.name)[1:][-1:] == ("id",)
    if refers or is_a_uuid or (len(parts) > 1 and parts[-1] == "id" and parts[-2] in lists.WHOSE):
        return None
    return f"its table's name has '{telling[-1]}'"


def opaque_evidence(table: Relation, column: Column, data_type: DataType) -> str | None:
    """Why nothing can be told of the column's content, if so."""
    if data_type.family == "opaque":
        return f"{column.type_name} can hold anything"
    if data_type.family != "text":
        return None
    parts, holder = _parts(column.name), table_words(table.name.name)
    if parts[-1] in lists.OPAQUE_NAME or parts[0] == "raw":
        return "text of such a name can hold anything"
    is_a_body = not lists.BODY.isdisjoint(parts) and parts[-1] not in lists.ABOUT | lists.ID
    if is_a_body and holder[-1] in lists.STORE:
        return f"a table of '{holder[-1]}' can hold anything"
    if is_a_body and holder[-1] in lists.SENDING and lists.MAIL.intersection(holder):
        return "a stored mail can hold a link that signs its reader in"
    if parts[-1] in lists.OPAQUE_IF_UNBOUNDED and _is_a_document(table, column):
        return "it has no length limit, unlike the table's short texts, so it may hold JSON"
    return None


def _is_a_document(table: Relation, column: Column) -> bool:
    """An ORM gives a status or a province the type of a name, and serialised data `text`."""
    return (
        column.type_name == "text"
        and any(c.type_name.startswith("character varying") for c in table.columns.values())
        and lists.POSTAL.isdisjoint(column_words(table))
    )
