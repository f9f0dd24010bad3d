"""Ed25519 signatures in OpenSSH's format, so that `ssh-keygen -Y verify` can check them."""

import base64
import hashlib
import logging
import os
import re
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import SecretStr

from provibr.config.settings import Settings, state_dir
from provibr.errors import ProvibrError, SettingsError

log = logging.getLogger(__name__)

PRINCIPAL = "provibr"
ARCHIVE_NAMESPACE = "provibr-archive"
RECEIPT_NAMESPACE = "provibr-receipt"
KEY_TYPE = "ssh-ed25519"

_MAGIC = b"SSHSIG"
_PREAMBLE = _MAGIC + (1).to_bytes(4)
_BEGIN = "-----BEGIN SSH SIGNATURE-----"
_END = "-----END SSH SIGNATURE-----"
_LINE_WIDTH = 70
_PRIVATE = "OPENSSH PRIVATE KEY"
_MAX_KEY_BYTES = 64 * 1024
_MAKE_A_KEY = "Make one with: ssh-keygen -t ed25519 -N '' -f PATH"


class BadSignature(ProvibrError):
    """The message completes a sentence that starts with the signature's file name."""


class SigningKey:
    def __init__(self, private_key: Ed25519PrivateKey) -> None:
        self._private_key = private_key
        self._blob = _pack(KEY_TYPE.encode(), private_key.public_key().public_bytes_raw())
        self.public_key = _key_line(self._blob)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker hands its key to its further processes."""
        return self._from_raw, (self._private_key.private_bytes_raw(),)

    @classmethod
    def _from_raw(cls, raw: bytes) -> Self:
        return cls(Ed25519PrivateKey.from_private_bytes(raw))

    def sign(self, message: bytes, namespace: str) -> str:
        signed = self._private_key.sign(_signed_bytes(message, namespace, b"sha512"))
        fields = (self._blob, namespace.encode(), b"", b"sha512", _pack(KEY_TYPE.encode(), signed))
        return _armour(_PREAMBLE + _pack(*fields))

    @classmethod
    def load(cls, path: Path | str) -> Self:
        try:
            with Path(path).open("rb") as file:
                return cls._parse(file.read(_MAX_KEY_BYTES), str(path), str(path))
        except FileNotFoundError:
            problem = f"does not exist. {_MAKE_A_KEY}"
        except OSError as error:
            remedy = "Name a private key file that the worker's user may read."
            problem = f"cannot be read ({error.strerror}). {remedy}"
        raise SettingsError(f"PROVIBR_SIGNING_KEY: {path} {problem}")

    @classmethod
    def from_variable(cls, value: SecretStr) -> Self:
        """The key file's text, whatever became of its line breaks, or that file in base64."""
        text = re.sub(r"\\[rn]|[\"']", "", value.get_secret_value())
        with suppress(ValueError):
            encoded = "".join(text.split())
            padded = encoded + "=" * (-len(encoded) % 4)
            text = base64.b64decode(padded, validate=True).decode("ascii")
        if text.startswith("ssh-"):
            return cls._parse(text.encode(errors="replace"), "its value", "FILE")
        body = "".join(re.sub(r"-----[A-Z ]+-----", "", text).split())
        armoured = f"-----BEGIN {_PRIVATE}-----\n{body}\n-----END {_PRIVATE}-----\n"
        return cls._parse(armoured.encode(errors="replace"), "its value", "FILE")

    @classmethod
    def _parse(cls, content: bytes, origin: str, path: str) -> Self:
        def unusable(what: str, remedy: str) -> SettingsError:
            return SettingsError(f"PROVIBR_SIGNING_KEY: {origin} {what}. {remedy}")

        if content.lstrip().startswith((b"ssh-", b"ecdsa-", b"sk-", b"-----BEGIN PUBLIC")):
            raise unusable("is a public key", "Name the private key: the file without .pub.")
        try:
            key = serialization.load_ssh_private_key(content, password=None)
        except (TypeError, ValueError, UnsupportedAlgorithm) as error:
            # Which of these reports a passphrase depends on the release of cryptography.
            if "password" in str(error).lower():
                remedy = f"A worker cannot type it. Remove it with: ssh-keygen -p -N '' -f {path}"
                raise unusable("is protected by a passphrase", remedy) from None
            raise unusable("is not an OpenSSH Ed25519 private key", _MAKE_A_KEY) from None
        if not isinstance(key, Ed25519PrivateKey):
            raise unusable("is not an Ed25519 key", _MAKE_A_KEY)
        return cls(key)

    @classmethod
    def create(cls, path: Path | str) -> Self:
        """Never replaces a key: of two processes that race, both get the winner's."""
        path = Path(path)
        content = Ed25519PrivateKey.generate().private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.OpenSSH,
            serialization.NoEncryption(),
        )
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".new-key-") as draft:
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
                # A link appears whole, and unlike a rename it fails when the name is taken.
                os.link(draft.name, path)
        except OSError as error:
            if not os.path.lexists(path):
                raise SettingsError(
                    f"PROVIBR_SIGNING_KEY: cannot make a key at {path} ({error.strerror}). "
                    f"Name a writable place, or an existing key. {_MAKE_A_KEY}"
                ) from None
        return cls.load(path)


def default_key_path() -> Path:
    return state_dir() / "signing_key"


def signing_key(settings: Settings) -> SigningKey:
    if isinstance(settings.signing_key, SecretStr):
        return SigningKey.from_variable(settings.signing_key)
    path = settings.signing_key or default_key_path()
    is_new = not os.path.lexists(path)
    key = SigningKey.create(path) if is_new else SigningKey.load(path)
    if not settings.signing_key:
        log.warning(
            "PROVIBR_SIGNING_KEY is not set, so exports are signed with %s key at %s. "
            "Set it to a key that outlives this installation.",
            "a new" if is_new else "the",
            path,
        )
    elif is_new:
        log.warning(
            "PROVIBR_SIGNING_KEY names %s, which did not exist, so a new key was made there. "
            "Keep it private, and publish the output of `provibr signers`.",
            path,
        )
    return key


def allowed_signers(public_keys: Iterable[str]) -> str:
    """The file that `ssh-keygen -Y verify -f` reads: each key once, in the order given."""
    options = f'namespaces="{ARCHIVE_NAMESPACE},{RECEIPT_NAMESPACE}"'
    return "".join(f"{PRINCIPAL} {options} {key}\n" for key in dict.fromkeys(public_keys))


def fingerprint(public_key: str) -> str:
    """As `ssh-keygen -l` prints it."""
    digest = hashlib.sha256(base64.b64decode(public_key.split()[1])).digest()
    return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def signer_of(message: bytes, signature: bytes, namespace: str) -> str:
    """The public key that signed `message`. Anyone can sign: trusting it is another question."""
    try:
        text = signature.decode("ascii").replace("\r\n", "\n").strip()
        body = text.removeprefix(_BEGIN).removesuffix(_END).replace("\n", "")
        blob = base64.b64decode(body, validate=True)
        # Base64 has spare bits, so several spellings would otherwise pass as one signature.
        if _armour(blob).strip() != text or not blob.startswith(_PREAMBLE):
            raise ValueError
        key_blob, purpose, reserved, algorithm, signed_blob = _unpack(blob[len(_PREAMBLE) :])
        key_type, key = _unpack(key_blob)
        signed_type, signed = _unpack(signed_blob)
        if {key_type, signed_type} != {KEY_TYPE.encode()} or reserved:
            raise ValueError
        if algorithm not in (b"sha256", b"sha512"):
            raise ValueError
        public_key = Ed25519PublicKey.from_public_bytes(key)
    except ValueError:
        raise BadSignature("is not an Ed25519 SSH signature") from None
    if purpose != namespace.encode():
        raise BadSignature(f"was made for another purpose than {namespace}")
    try:
        public_key.verify(signed, _signed_bytes(message, namespace, algorithm))
    except InvalidSignature:
        raise BadSignature("does not match the file that it signs") from None
    return _key_line(key_blob)


def _signed_bytes(message: bytes, namespace: str, algorithm: bytes) -> bytes:
    digest = hashlib.new(algorithm.decode(), message).digest()
    return _MAGIC + _pack(namespace.encode(), b"", algorithm, digest)


def _key_line(blob: bytes) -> str:
    return f"{KEY_TYPE} {base64.b64encode(blob).decode()}"


def _armour(blob: bytes) -> str:
    body = base64.b64encode(blob).decode()
    lines = [body[start : start + _LINE_WIDTH] for start in range(0, len(body), _LINE_WIDTH)]
    return "\n".join([_BEGIN, *lines, _END, ""])


def _pack(*fields: bytes) -> bytes:
    return b"".join(len(field).to_bytes(4) + field for field in fields)


def _unpack(blob: bytes) -> list[bytes]:
    fields, position = [], 0
    while position < len(blob):
        start = position + 4
        position = start + int.from_bytes(blob[position:start])
        if position > len(blob):
            raise ValueError
        fields.append(blob[start:position])
    return fields
