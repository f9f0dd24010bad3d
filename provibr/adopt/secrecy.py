"""Whether a column looks secret or opaque, by its name, its type, its table and its neighbours."""

import re

from provibr.source.datatypes import DataType
from provibr.source.introspect import Column, Relation
from provibr.source.links.words import table_words, unglue, vocabulary, words

_SECRET = vocabulary("""
    password passwd pwd pw pass passphrase passcode passkey secret token salt pepper otp totp hotp
    hmac nonce credential cred cookie encrypted crypted enc cipher ciphertext digest hash hashed
    authorization auth bearer jwt pin cvv cvc mnemonic seed verifier challenge dsn signature iv
    csrf xsrf psk pem keystore keytab priv sid tfa mfa bcrypt ssn pan stamp salted vault fa sk
    rand random entropy maiden
""")
_SECRET_INSIDE_A_WORD = re.compile(
    "passw|passphrase|secret(?!ar)|token|credential|pwhash|pwdhash|seedphrase"
    "|(api|access|auth|priv|private|session|sess|license|activation|reset)(key|code)"
)
_SECRET_PAIRS = re.compile(
    r"\b(security (answer|question)|card (number|no|num)|cc (number|num)|connection (string|str)"
    r"|conn (string|str)|(recovery|backup) (phrase|word|answer)|two factor|session id"
    r"|(session|oauth|oidc|relay) state)\b"
)
_SECRET_AT_THE_END = vocabulary("access refresh activation confirmation verification ticket jti")
_SECRET_NUMBER = vocabulary("pin otp totp cvv cvc passcode password secret code ssn pan")
# A last word that tells about a secret without holding it, as in token_type.
_ABOUT = vocabulary("type method algorithm algo count status at provider format strategy")
_HARMLESS = {
    "key": vocabulary("public foreign primary sort translation locale cache draft idempotency"),
    "code": vocabulary("""
        postal post zip country currency language lang locale area state region city iso status
        error product item tax vat color colour bar sku airport bank branch sort swift dial phone
        response http reason exit line action category type unit course department source geo uni
    """),
}
_ADDRESS = vocabulary("url uri link endpoint")
_ADDRESS_THAT_OPENS = vocabulary("""
    webhook hook proxy api service callback import push endpoint database db connection smtp imap
    reset invite invitation magic signed presigned share download login unsubscribe confirmation
    verification activation private mirror clone redis amqp response request join ical calendar
    slack discord access upload
""")
_ACCOUNT_ELSEWHERE = vocabulary("user username login")

_CREDENTIAL_TABLE = vocabulary("""
    token credential secret key apikey password passkey otp totp mfa tfa fa factor session code
    challenge nonce vault authenticator authtoken authorization grant reset recovery verification
    confirmation activation magic webauthn push webhook hook variable env certificate invite
    invitation share lockout integration connection connector datasource bankcard creditcard
    debitcard giftcard
""")
_WHOSE = vocabulary("user owner account identity customer member")
_DESCRIPTIVE = vocabulary("""
    name label title description type kind status method provider scope ip agent email phone
    address location browser device platform os country city action reason comment role via
    message locale event level purpose ability version note text permission privilege grantee
""")
_SIGN_IN_FLOW = re.compile("auth(?!or)|authoriz|oidc|openid|saml|sso")
_COLUMN_ENDINGS = vocabulary("key code hash salt seed id url uri data config setting json")
_TABLE_ENDINGS = vocabulary("""
    key code session webhook hook confirmation verification invite invitation grant reset factor
    authenticator certificate integration connection
""")
_WHOLE_WORDS = vocabulary("monkey hockey turkey donkey jockey whiskey metadata")
_STORE = vocabulary("data cache store setting config configuration preference blob")
_OPAQUE_NAME = vocabulary("""
    data payload property config configuration setting option param parameter metadata meta header
    detail context value val variable var env environment change modification object extra yaml
    yml json xml trace dump blob arg argument attribute attr preference pref snapshot serialized
    request response info command script log before after old new diff
""")
_MARKED = re.compile(
    r"\b(secrets?|passwords?|credentials?|sensitive|confidential|encrypted|tokens?"
    r"|(do not|don't|never) (export|expose|share))\b",
    re.IGNORECASE,
)


def _parts(column: str) -> tuple[str, ...]:
    *first, last = words(column) or ("",)
    return (*first, *((last,) if last in _WHOLE_WORDS else unglue(last, _COLUMN_ENDINGS)))


def secret_evidence(table: Relation, column: Column, data_type: DataType) -> str | None:
    """Why the column looks like a secret, if it does."""
    family, parts = data_type.family, _parts(column.name)
    if family in ("plain", "enum"):
        return None
    if column.comment and (mark := _MARKED.search(column.comment)):
        return f"its comment says '{mark[0]}'"
    # In a table of currencies, `code` is a currency code.
    if len(parts) == 1 and table_words(table.name.name)[-1] in _HARMLESS.get(parts[0], ()):
        return None
    if parts == ("number",) and table_words(table.name.name)[-1].endswith("card"):
        return "it is a card's number"
    if family == "number":
        is_secret = parts[-1] in _SECRET_NUMBER and not _is_harmless(parts[-1], parts)
        if is_secret or (parts[-1] != "id" and _SECRET_PAIRS.fullmatch(" ".join(parts[-2:]))):
            return f"its name ends in '{parts[-1]}'"
        return None
    if parts[-1] in _ABOUT:
        return None
    if found := _secret_word(words(column.name)) or _secret_word(parts):
        return f"its name has '{found}'"
    if parts == ("state",) and family == "text" and _SIGN_IN_FLOW.search(table.name.name.lower()):
        return "the state of a sign-in is a nonce"
    if parts[-1] in _ADDRESS and _ADDRESS_THAT_OPENS.intersection(parts):
        return "such an address often has a credential in it"
    if len(parts) > 1 and parts[-1] in _ACCOUNT_ELSEWHERE:
        for other in table.columns:
            if words(other)[:-1] == parts[:-1] and _secret_word(words(other)[-1:]):
                return f"it is half of a sign-in, with {other}"
    return _by_table(table, column, data_type)


def _is_harmless(word: str, parts: tuple[str, ...]) -> bool:
    return parts[parts.index(word) - 1] in _HARMLESS.get(word, ())


def _secret_word(parts: tuple[str, ...]) -> str | None:
    for word in parts:
        if word in _SECRET or _SECRET_INSIDE_A_WORD.search(word):
            return word
        if word in _HARMLESS and not _is_harmless(word, parts):
            return word
    if parts and parts[-1] in _SECRET_AT_THE_END:
        return parts[-1]
    pair = _SECRET_PAIRS.search(" ".join(parts))
    return pair[0] if pair else None


def _ends_as_a_credential(word: str) -> bool:
    parts = unglue(word, _TABLE_ENDINGS)
    return len(parts) > 1 and word not in _WHOLE_WORDS and not _is_harmless(parts[-1], parts)


def _by_table(table: Relation, column: Column, data_type: DataType) -> str | None:
    """In a table of credentials, the secret can have any name. It can even be the row's id."""
    telling = [
        word
        for word in table_words(table.name.name)
        if word in _CREDENTIAL_TABLE
        or _SECRET_INSIDE_A_WORD.search(word)
        or _ends_as_a_credential(word)
    ]
    parts = _parts(column.name)
    if not telling or parts[-1] in _DESCRIPTIVE or _is_harmless(parts[-1], parts):
        return None
    refers = any(column.name in key.columns for key in table.foreign_keys)
    is_a_uuid = data_type.family == "uuid" and words(column.name)[1:][-1:] == ("id",)
    if refers or is_a_uuid or (len(parts) > 1 and parts[-1] == "id" and parts[-2] in _WHOSE):
        return None
    return f"its table's name has '{telling[-1]}'"


def opaque_evidence(table: Relation, column: Column, data_type: DataType) -> str | None:
    """Why nothing can be told of the column's content, if so."""
    if data_type.family == "opaque":
        return f"{column.type_name} can hold anything"
    if data_type.family != "text":
        return None
    parts, holder = _parts(column.name), table_words(table.name.name)[-1]
    if parts[-1] in _OPAQUE_NAME or parts[0] == "raw":
        return "text of such a name can hold anything"
    if holder in _STORE and parts[-1] in ("content", "body"):
        return f"a table of '{holder}' can hold anything"
    return None
