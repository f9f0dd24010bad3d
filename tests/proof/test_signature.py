import base64
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from provibr.config.settings import Settings
from provibr.errors import ProvibrError, SettingsError
from provibr.proof import signature
from provibr.proof.signature import (
    ARCHIVE_NAMESPACE,
    RECEIPT_NAMESPACE,
    BadSignature,
    SigningKey,
    allowed_signers,
    fingerprint,
    signer_of,
    signing_key,
)
from provibr.proof.signers import objection_to, parse_signers


@pytest.fixture
def key(tmp_path):
    return SigningKey.create(tmp_path / "key")


@pytest.fixture
def ssh_keygen(require, tmp_path):
    def run(*arguments, message=b""):
        command = [require("ssh-keygen"), *arguments]
        return subprocess.run(command, input=message, capture_output=True, cwd=tmp_path)

    return run


def test_a_signature_equals_the_one_that_openssh_makes(key, ssh_keygen):
    theirs = ssh_keygen("-Y", "sign", "-f", "key", "-n", ARCHIVE_NAMESPACE, message=b"text").stdout
    assert key.sign(b"text", ARCHIVE_NAMESPACE).encode() == theirs
    assert signer_of(b"text", theirs, ARCHIVE_NAMESPACE) == key.public_key


def test_a_key_made_by_openssh_loads(ssh_keygen, tmp_path):
    ssh_keygen("-t", "ed25519", "-N", "", "-f", "made")
    public_key = SigningKey.load(tmp_path / "made").public_key
    assert (tmp_path / "made.pub").read_text().startswith(public_key)
    assert fingerprint(public_key).encode() in ssh_keygen("-lf", "made").stdout


def test_a_signature_holds_for_one_message_and_one_purpose(key):
    signed = key.sign(b"text", ARCHIVE_NAMESPACE).encode()
    with pytest.raises(BadSignature, match="does not match"):
        signer_of(b"other", signed, ARCHIVE_NAMESPACE)
    with pytest.raises(BadSignature, match="another purpose"):
        signer_of(b"text", signed, RECEIPT_NAMESPACE)


def test_no_byte_of_a_signature_can_change(key):
    signed = key.sign(b"text", ARCHIVE_NAMESPACE).encode()
    for position in range(len(signed)):
        changed = bytearray(signed)
        changed[position] ^= 2
        with pytest.raises(BadSignature):
            signer_of(b"text", bytes(changed), ARCHIVE_NAMESPACE)


@pytest.mark.parametrize(
    ("arguments", "name", "complaint"),
    [
        (("-t", "ed25519", "-N", ""), "absent", "does not exist.*ssh-keygen"),
        (("-t", "ed25519", "-N", ""), ".", "cannot be read"),
        (("-t", "ed25519", "-N", ""), "made.pub", "public key.*without .pub"),
        (("-t", "ed25519", "-N", "a passphrase"), "made", "passphrase.*ssh-keygen -p"),
        (("-t", "ecdsa", "-N", ""), "made", "not an Ed25519 key.*ssh-keygen"),
        (("-t", "ecdsa", "-N", "", "-m", "PEM"), "made", "not an OpenSSH Ed25519.*ssh-keygen"),
    ],
)
def test_an_unusable_key_is_explained(ssh_keygen, tmp_path, arguments, name, complaint):
    ssh_keygen(*arguments, "-f", "made")
    with pytest.raises(ProvibrError, match=f"PROVIBR_SIGNING_KEY.*{complaint}"):
        SigningKey.load(tmp_path / name)


def test_racing_makers_end_with_one_private_key(tmp_path):
    path, start = tmp_path / "new" / "folder" / "key", threading.Barrier(8)

    def make(_):
        start.wait()
        return SigningKey.create(path).public_key

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(make, range(8))) == {SigningKey.load(path).public_key}
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(path.parent.iterdir()) == [path]


def test_a_named_key_is_made_once_with_a_warning(tmp_path, caplog):
    settings = Settings(signing_key=tmp_path / "key")
    assert signing_key(settings).public_key == signing_key(settings).public_key
    assert caplog.text.count("a new key was made") == 1


def test_with_no_setting_the_key_is_kept_in_the_state_directory(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(signature, "state_dir", lambda: tmp_path)
    made = signing_key(Settings(signing_key=None))
    assert made.public_key == SigningKey.load(tmp_path / "signing_key").public_key
    assert "PROVIBR_SIGNING_KEY is not set" in caplog.text


@pytest.mark.parametrize(
    ("start", "is_trusted"),
    [
        ("provibr", True),
        ("other,prov*", True),
        ('"provibr"', True),
        ("other", False),
        ("*,!provibr", False),
        ('provibr namespaces="git,provibr-*"', True),
        ('provibr namespaces="provibr-receipt"', False),
        ("provibr cert-authority", False),
        ('provibr valid-after="20200101",valid-before="29990101120000Z"', True),
        ('provibr valid-before="20200101"', False),
        ('provibr VALID-AFTER="299901011200"', False),
    ],
)
def test_a_signers_line_means_what_it_means_to_openssh(
    key, ssh_keygen, tmp_path, start, is_trusted
):
    line = f"{start} {key.public_key} a comment\n"
    (tmp_path / "signers").write_text(line)
    (tmp_path / "sig").write_text(key.sign(b"", ARCHIVE_NAMESPACE))
    theirs = ssh_keygen(*f"-Y verify -f signers -I provibr -n {ARCHIVE_NAMESPACE} -s sig".split())
    objection = objection_to(key.public_key, ARCHIVE_NAMESPACE, parse_signers(line.encode(), "f"))
    assert (objection is None) == (theirs.returncode == 0) == is_trusted


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_signers_file_is_read_as_people_save_it(key, encoding):
    other_type = f"someone ssh-rsa {base64.b64encode(bytes(99)).decode()}"
    text = f"{allowed_signers([key.public_key])}\n  # Saved in März\n{other_type}"
    signers = parse_signers(text.replace("\n", "\r\n").encode(encoding), "f")
    assert objection_to(key.public_key, RECEIPT_NAMESPACE, signers) is None


def test_a_signers_file_in_another_encoding_is_refused_with_the_remedy(key):
    with pytest.raises(ProvibrError, match="as UTF-8 text"):
        parse_signers(allowed_signers([key.public_key]).encode("utf-16"), "f")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("# nothing\n", "lists no key"),
        ("<!doctype html>", "line 1: expected"),
        ("KEY me@example", "bare public key"),
        ("\nprovibr no-touch-required KEY", "line 2: the option no-touch-required is unknown"),
        ("provibr valid-before=20200101 KEY", "lacks its quotes"),
        ('provibr valid-before="20201301" KEY', "not a time"),
        ("provibr ssh-ed25519 AAAAC3Nza", "cut short"),
    ],
)
def test_a_faulty_signers_file_is_refused(key, text, complaint):
    with pytest.raises(ProvibrError, match=complaint):
        parse_signers(text.replace("KEY", key.public_key).encode(), "f")


@pytest.mark.parametrize(
    "as_variable",
    [
        lambda text: text,
        lambda text: text.replace("\n", "\\n"),
        lambda text: text.replace("\n", " "),
        lambda text: base64.encodebytes(text.encode()).decode(),
    ],
    ids=["text", "escaped", "spaces", "base64"],
)
def test_the_variable_may_hold_the_key_itself(tmp_path, as_variable):
    made = SigningKey.create(tmp_path / "key")
    text = (tmp_path / "key").read_text()
    settings = Settings(signing_key=as_variable(text))
    assert signing_key(settings).public_key == made.public_key
    with pytest.raises(SettingsError, match="its value is not") as raised:
        signing_key(Settings(signing_key=as_variable(text[:150])))
    assert text[40:60] not in str(raised.value) + repr(settings)
