"""English words that mark a secret or an opaque column. The rules are in secrecy.py."""

import re

from provibr.schema.references.words import vocabulary

SECRET = vocabulary("""
    password passwd pwd pw pass passphrase passcode passkey secret token salt pepper otp totp hotp
    hmac nonce credential cred cookie encrypted crypted enc cipher ciphertext digest hash hashed
    authorization auth bearer jwt pin cvv cvc mnemonic seed verifier challenge dsn signature iv
    csrf xsrf psk pem keystore keytab priv sid tfa mfa bcrypt ssn pan stamp salted vault fa sk
    rand random entropy maiden xprv xpriv wif keyfile fcm apn gcm pswd
    clave contrasena contraseña senha mdp haslo hasło heslo sifre şifre parola parol jeton
    schluessel schlüssel
""")
SECRET_INSIDE_A_WORD = re.compile(
    "passw|passphrase|secret(?!ar)|token|credential|pwhash|pwdhash|seedphrase"
    "|kennwort|geheim|wachtwoord|motdepasse|l[oö]senord|salasana|adgangskode|jelsz[oó]"
    "|(api|access|auth|priv|private|session|sess|license|activation|reset)(key|code)"
)
SECRET_PAIRS = re.compile(
    r"\b(security (answer|question)|card (number|no|num)|cc (number|num)|connection (string|str)"
    r"|conn (string|str)|(recovery|backup) (phrase|word|answer)|two factor|session id"
    r"|(session|oauth|oidc|relay) state|p dh|mot de passe)\b"
)
SECRET_AT_THE_END = vocabulary("access refresh activation confirmation verification ticket jti")
SECRET_NUMBER = vocabulary("pin otp totp cvv cvc passcode password secret code ssn pan")
# A last word that tells about a secret without holding it, as in token_type.
ABOUT = vocabulary("type method algorithm algo count status at provider format strategy")
HARMLESS = {
    "key": vocabulary(
        "public foreign primary sort translation locale cache draft idempotency blob"
    ),
    "code": vocabulary("""
        postal post zip country currency language lang locale area state region city iso status
        error product item tax vat color colour bar sku airport bank branch sort swift dial phone
        response http reason exit line action category type unit course department source geo uni
        shipping carrier
    """),
}
ADDRESS = vocabulary("url uri link endpoint feed")
ADDRESS_THAT_OPENS = vocabulary("""
    webhook hook proxy api service callback import push endpoint database db connection smtp imap
    reset invite invitation magic signed presigned share download login unsubscribe confirmation
    verification activation private mirror clone redis amqp response request join ical calendar
    slack discord access upload payment pay checkout portal invoice receipt signing sign meeting
    cancel reschedule manage confirm verify accept recovery session preview export ic webcal
    caldav carddav webdav ftp sftp git
""")
OPENED_BY_ADDRESS = vocabulary("payment checkout invoice receipt export download meeting")
# An id that is sent in a link, and lets whoever has it do this.
# In a table whose name has such a word, the id is all that a stranger needs.
SHARED = vocabulary("shared public")
ID = vocabulary("id uuid guid uid slug identifier")
ID_THAT_OPENS = vocabulary("""
    unsubscribe unsub optout reset confirm confirmation verify verification activation magic share
    sharing invite invitation claim recovery secure
""")
# A row that expires and is used up is a ticket, and its id is what the holder shows.
EXPIRY = vocabulary("expire expiry expiration")
USED_UP = vocabulary("used consumed redeemed claimed confirmed")
WHEN = vocabulary("at on is date time")
TICKET = vocabulary("link login signin")
ACCOUNT_ELSEWHERE = vocabulary("user username login")

CREDENTIAL_TABLE = vocabulary("""
    token credential secret key apikey password passkey otp totp mfa tfa fa factor session code
    challenge nonce vault authenticator authtoken authorization grant reset recovery verification
    confirmation activation magic webauthn push webhook hook variable env certificate invite
    invitation share lockout integration connection connector datasource bankcard creditcard
    debitcard giftcard remember persistent
""")
WHOSE = vocabulary("user owner account identity customer member")
DESCRIPTIVE = vocabulary("""
    name label title description type kind status method provider scope ip agent email phone
    address location browser device platform os country city action reason comment role via
    message locale event level purpose ability version note text permission privilege grantee
""")
SIGN_IN_FLOW = re.compile("auth(?!or)|authoriz|oidc|openid|saml|sso")
COLUMN_ENDINGS = vocabulary("key code hash salt seed id url uri data config setting json value")
TABLE_ENDINGS = vocabulary("""
    key code session webhook hook confirmation verification invite invitation grant reset factor
    authenticator certificate integration connection
""")
WHOLE_WORDS = vocabulary("monkey hockey turkey donkey jockey whiskey metadata")
STORE = vocabulary("data cache store setting config configuration preference blob")
# What an application mails to its users has links that sign them in.
MAIL = vocabulary("email mail emaillog maillog outbox")
SENDING = MAIL | vocabulary("log queue delivery message")
BODY = vocabulary("content body html")
OPAQUE_NAME = vocabulary("""
    data payload property config configuration setting option param parameter metadata meta header
    detail context value val variable var env environment change modification object extra yaml
    yml json xml trace dump blob arg argument attribute attr preference pref snapshot serialized
    request response info command script log before after old new diff pickle pickled
""")
# An ordinary column, unless it is the unbounded text of a table whose short texts have a length.
OPAQUE_IF_UNBOUNDED = vocabulary("state")
POSTAL = vocabulary("city zip zipcode postal postcode country street")
MARKED = re.compile(
    r"\b(secrets?|passwords?|credentials?|sensitive|confidential|encrypted|tokens?"
    r"|(do not|don't|never) (export|expose|share))\b",
    re.IGNORECASE,
)

# For a sample of rows. With such a last word and values that fit, nobody need be asked.
BEYOND_DOUBT = re.compile("(password|passwd|secret|token|key)$")
RANDOM_BUT_HARMLESS = ID | vocabulary("sha checksum etag commit fingerprint revision")
PICTURE = vocabulary("avatar image img photo picture thumbnail icon logo cover banner")
FORMAT = vocabulary("html text plain markdown md raw rendered")
