"""PROVIBR_SIGNING_KEY holds a path or a key. A key that is taken for a path is printed."""

import base64
from pathlib import Path

import pytest

from provibr.config.settings import Settings
from provibr.errors import SettingsError
from provibr.proof.signature import SigningKey, signing_key


def encoded(text):
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize(
    "pasted",
    [
        lambda text: f'"{encoded(text)}"',
        lambda text: f"'{base64.encodebytes(text.encode()).decode()}'",
        lambda text: base64.encodebytes(text.encode()).decode().replace("\n", "\\n"),
        lambda text: encoded(f"\n{text}").rstrip("="),
        lambda text: '"' + "".join(text.splitlines()[1:-1]) + '"',
    ],
    ids=["quoted", "wrapped", "escaped", "after a blank line", "without its armour"],
)
def test_a_key_is_read_however_it_was_pasted(tmp_path, monkeypatch, pasted):
    monkeypatch.chdir(tmp_path)
    key = SigningKey.create("key")
    settings = Settings(signing_key=pasted(Path("key").read_text()))
    assert signing_key(settings).public_key == key.public_key


def test_another_kind_of_key_is_refused_and_not_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public, storage = SigningKey.create("key").public_key, encoded("x" * 32)
    for value, complaint in ((public, "is a public key"), (storage, "is not an OpenSSH")):
        with pytest.raises(SettingsError, match=f"its value {complaint}") as raised:
            signing_key(Settings(signing_key=value))
        assert value not in str(raised.value)
    assert [path.name for path in tmp_path.iterdir()] == ["key"]


def test_a_long_path_stays_a_path():
    path = "/run/secrets/" + "0123456789abcdef" * 4
    assert Settings(signing_key=path).signing_key == Path(path)
