import os
import re
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest

from provibr.config.resources import CHECKOUT
from provibr.config.settings import Settings, load_settings
from provibr.config.variables import variable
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
        ("PUBLIC_KINDS", "guest"),
        ("METRICS_TOKEN", "hunter2"),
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


def fields_that_take(value):
    """Found by trying, so that a new setting is covered without a word here."""
    fields = []
    for field in Settings.model_fields:
        with suppress(ValueError):
            if not isinstance(getattr(Settings(**{field: value}), field), str | Path | list | bool):
                fields.append(field)
    return fields


@pytest.mark.parametrize("typed", ["5.000", "5,000"])
def test_no_number_is_guessed(typed):
    numbers = fields_that_take("5")
    assert len(numbers) >= 9
    for field in numbers:
        with pytest.raises(SettingsError, match=f"^{variable(field)}: .*write 5 or 5000"):
            load_settings(**{field: typed})


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        *(("row_cap", n, 25_000) for n in ("25 000", "25\u202f000", "25'000", "25_000", "25000.0")),
        *(("row_cap", n, 1_000_000) for n in ("1,000,000", "1.000.000", "+1000000")),
        *(("trail_ttl", d, timedelta(days=14)) for d in ("14D", "14 days", "2w", "336h")),
        ("file_ttl", "30min", timedelta(minutes=30)),
        ("link_ttl", "15m", timedelta(minutes=15)),
        ("statement_timeout", "5M", timedelta(minutes=5)),
        *(("smtp_url", off, None) for off in ("off", "OFF", "false")),
    ],
)
def test_what_has_one_reading_is_taken(name, typed, value):
    assert getattr(load_settings(**{name: typed}), name) == value


@pytest.mark.parametrize(
    ("name", "typed", "words"),
    [
        *(("trail_ttl", d, "minutes or months: write 3min or 90d") for d in ("3M", "3m", "3 m")),
        *((name, "1M", "minutes or months") for name in ("file_ttl", "link_ttl")),
        *(("trail_ttl", d, "in days") for d in ("3 months", "3mo", "1y")),
        *(("link_ttl", d, "one unit") for d in ("1.5h", "1h30m", "1.000s", "500ms", "P1D", "0h")),
        *(("row_cap", n, "digits alone") for n in ("25k", "2.5", "1e3", "1,000.000", "'25'")),
        ("max_value_mb", "1GB", "no unit"),
    ],
)
def test_a_doubt_is_named(name, typed, words):
    with pytest.raises(SettingsError, match=f"^{variable(name)}: .*{words}"):
        load_settings(**{name: typed})


def test_a_scraper_is_not_given_the_secret():
    with pytest.raises(SettingsError, match="could sign anyone in"):
        load_settings(secret="s" * 32, metrics_token="s" * 32)


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        *((f"PROVIBR_{n}", "STORAGE_KEY") for n in ("STORGE_KEY", "STORAGE_KEYS", "KEY_STORAGE")),
        *((f"{n}_STORAGE_KEY", "STORAGE_KEY") for n in ("PROVBIR", "PROVIBER", "\ufeffPROVIBR")),
        *((n, "STORAGE_KEY") for n in ("PROVIBR-STORAGE-KEY", "provibr_storagekey")),
        ("PROVIBR_STORAGE_KEY ", "STORAGE_KEY"),
        ("PROVIBR_ENCRYPTION_KEY", "STORAGE_KEY"),
        *((f"PROVIBR_SOURCE_{n}_URL", "SOURCE_URL") for n in ("DATABASE", "DB")),
        ("PROVIBR_COLOR", "COLOUR"),
        ("PROVIBR_CVS", "CSV"),
    ],
)
def test_a_near_miss_of_a_name_is_refused(monkeypatch, name, meant):
    monkeypatch.setenv(name, "hunter2")
    with pytest.raises(SettingsError, match=rf"Did you mean PROVIBR_{meant}\?") as raised:
        load_settings()
    assert "hunter2" not in str(raised.value)


def test_the_variables_of_kubernetes_and_of_the_host_stop_nothing(monkeypatch, caplog):
    ports = ("PORT", "PORT_80_TCP", "PORT_80_TCP_ADDR", "SERVICE_PORT_HTTP", "SERVICE_HOST")
    for service in ("PROVIBR", "PROVIBR_WEB", "PROVIBR_STORE", "PROVIBR_OPERATIONS"):
        for name in ports:
            monkeypatch.setenv(f"{service}_{name}", "tcp://127.0.0.1:80")
    for name in ("PROVIDER_SECRET", "SOURCE_URL_DESK", "PROVIBR_VERSION"):
        monkeypatch.setenv(name, "1")
    assert load_settings().source_urls == {}
    assert caplog.messages == ["PROVIBR_VERSION is not a setting and has no effect."]


def test_the_manual_has_every_setting_and_no_other():
    manual = (CHECKOUT / "docs" / "reference" / "settings.md").read_text()
    documented = set(re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE))
    fields = Settings.model_fields.keys() - {"source_urls"} | {"source_url_name"}
    assert {variable(name) for name in documented} == set(map(variable, fields))
