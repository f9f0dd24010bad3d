import os
import re
from datetime import timedelta

import pytest

from provibr.config.resources import CHECKOUT
from provibr.config.settings import Settings, load_settings, variable
from provibr.errors import SettingsError


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("PROVIBR_")]:
        monkeypatch.delenv(name)


def test_the_defaults():
    settings = load_settings()
    assert (settings.row_cap, settings.csv, settings.tick) == (25_000, True, timedelta(seconds=30))


def test_values_as_an_environment_file_leaves_them(monkeypatch):
    typed = {
        "LINK_TTL": " 2H\r",
        "CSV": "False",
        "SOURCE_URL": "",
        "PUBLIC_URL": "https://a.example/p/",
    }
    for name, value in typed.items():
        monkeypatch.setenv(f"PROVIBR_{name}", value)
    settings = load_settings()
    assert (settings.link_ttl, settings.csv) == (timedelta(hours=2), False)
    assert (settings.source_url, settings.public_url) == (None, "https://a.example/p")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ROW_CAP", "0"),
        ("ROW_CAP", "25,000"),
        ("TICK", "30"),
        ("TICK", "90s"),
        ("LINK_TTL", "-1h"),
        ("FILE_TTL", "999999999d"),
        ("CSV", "perhaps"),
        ("SECRET", "hunter2"),
        ("DATABASE_URL", "mysql://user:hunter2@host/db"),
        ("PUBLIC_URL", "example.com"),
        ("PUBLIC_URL", "http://example.com:port"),
        ("COLOUR", "red; background: url(x)"),
        ("SMTP_URL", "smtp://user:hunter2@127.0.0.1"),
        ("SMTP_URL", "smtps://user:hunter2/more@127.0.0.1:465"),
        ("SMTP_URL", "smtps://user:hunter2℀@127.0.0.1"),
        ("WEBHOOK_URL", "https://user:hunter2#more@127.0.0.1"),
        ("WEBHOOK_SECRET", "hunter2"),
        ("STORE", "gs://bucket"),
        ("STORE", "s3://key:hunter2@bucket/prefix"),
        ("STORE", "s3://bucket/a/../b"),
        ("STORE", "postgres"),
        ("STORAGE_KEY", "hunter2"),
        ("STORAGE_KEY", ","),
        ("ATTACHMENT_URL", "https://example.com/hunter2"),
        ("LOGO", "/no/such/file"),
    ],
)
def test_a_bad_value_names_its_variable_and_repeats_no_secret(monkeypatch, name, value):
    monkeypatch.setenv(f"PROVIBR_{name}", value)
    with pytest.raises(SettingsError, match=f"^PROVIBR_{name}") as raised:
        load_settings()
    assert "hunter2" not in str(raised.value)


def test_a_slash_in_a_password_does_not_make_the_user_the_mail_server():
    with pytest.raises(SettingsError, match=r"^PROVIBR_SMTP_URL: percent-encode"):
        load_settings(smtp_url="smtps://user:12/34@127.0.0.1")


def test_a_misspelt_variable_is_pointed_out(monkeypatch, caplog):
    monkeypatch.setenv("PROVIBR_ROWCAP", "3")
    load_settings()
    assert "Did you mean PROVIBR_ROW_CAP?" in caplog.text


def test_the_manual_has_every_setting_and_no_other():
    manual = (CHECKOUT / "docs" / "reference" / "settings.md").read_text()
    documented = set(re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE))
    fields = Settings.model_fields.keys() - {"source_urls"} | {"source_url_name"}
    assert {variable(name) for name in documented} == set(map(variable, fields))
