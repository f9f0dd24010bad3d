import re
from collections import Counter
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.pofile import read_po
from markupsafe import Markup

from provibr.catalog import reasons
from provibr.config.resources import TEMPLATES
from provibr.config.settings import LANGUAGES, Settings
from provibr.render import Renderer
from tests.support import shop as sample
from tests.support.archive import Archive

FOLDER = TEMPLATES / "translations"
OTHERS = [language for language in LANGUAGES if language != "en"]
PLURAL_FORMS = {"de": 2, "es": 2, "it": 2, "fr": 2, "uk": 3}


def forms(value):
    return (value,) if isinstance(value, str) else tuple(value)


def placeholders(text):
    return Counter(re.findall(r"%\(\w+\)s|\{\w+\}|[%{}]", text))


def plain(html):
    """Its text, with every kind of space as a plain one."""
    return " ".join(Markup(html).striptags().split())


@pytest.fixture(scope="module")
def in_templates():
    with (FOLDER / "babel.cfg").open() as file:
        methods, options = parse_mapping_cfg(file)
    folders = (TEMPLATES, Path(reasons.__file__).parent)
    return {forms(found[2]) for f in folders for found in extract_from_dir(f, methods, options)}


@pytest.fixture(params=OTHERS)
def catalog(request):
    with (FOLDER / f"{request.param}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


@pytest.fixture
def messages(catalog):
    return [message for message in catalog if message.id]


def test_no_message_is_missing_or_stale(in_templates, catalog, messages):
    assert {forms(message.id) for message in messages} == in_templates, "run bin/translations"
    assert not catalog.obsolete


def test_every_message_is_translated_in_every_plural_form(catalog, messages):
    assert catalog.num_plurals == PLURAL_FORMS[str(catalog.locale)]
    for message in messages:
        assert not message.fuzzy, message.id
        assert all(forms(message.string)), message.id
        assert len(forms(message.string)) == (catalog.num_plurals if message.pluralizable else 1)


def test_a_translation_has_its_messages_placeholders_and_no_markup(messages):
    for message in messages:
        for text in forms(message.string):
            assert placeholders(text) == placeholders(forms(message.id)[0]), text
            # Templates trust a translation, in attributes too.
            assert not re.search('[<>&"]', text), text


def test_a_button_that_a_sentence_quotes_has_that_name(catalog, messages):
    quoting = [
        (message, label)
        for message in messages
        for label in re.findall("“(.+?)”", forms(message.id)[0])
        if label in catalog
    ]
    assert len(quoting) >= 5
    for message, label in quoting:
        assert catalog[label].string in message.string


def test_the_header_says_who_wrote_them_and_no_comment_names_a_line(catalog, messages):
    assert "model-written" in catalog.header_comment
    assert [message.id for message in messages if message.locations] == []


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "0 bytes|1 byte|999 bytes|1.5 kB|1 MB|4.3 GB"),
        ("de", "0 Byte|1 Byte|999 Byte|1,5 kB|1 MB|4,3 GB"),
        ("es", "0 bytes|1 byte|999 bytes|1,5 kB|1 MB|4,3 GB"),
        ("it", "0 byte|1 byte|999 byte|1,5 kB|1 MB|4,3 GB"),
        ("fr", "0 octet|1 octet|999 octets|1,5 ko|1 Mo|4,3 Go"),
        ("uk", "0 байтів|1 байт|999 байтів|1,5 кБ|1 МБ|4,3 ГБ"),
    ],
)
def test_sizes(tmp_path, language, expected):
    (tmp_path / "sizes.txt").write_text("{{ sizes | map('size') | join('|') }}")
    renderer, sizes = Renderer(Settings(templates=tmp_path)), [0, 1, 999, 1500, 999_999, 2**32]
    assert plain(renderer.render("sizes.txt", language, sizes=sizes)) == expected


@pytest.fixture(scope="module")
def shop(make_module_site):
    """User 1 has one profile, 22 notes and 12,345 orders, of which 12,011 are exported."""
    more = """
        INSERT INTO notes SELECT n, 1, '' FROM generate_series(10, 30) n;
        INSERT INTO orders (id, user_id) SELECT n, 1 FROM generate_series(10, 12349) n;
    """
    return make_module_site(sample.SCHEMA + more, row_cap=12_011).start()


EXPECTED = {
    "en": {
        "drawer": [r"until 4 Mar 2099, 05:06 UTC\.", r"Download \(\d+(\.\d)? kB\)"],
        "everywhere": [r"Your orders: 12,011 of 12,345 rows are included\."],
        "receipt": [r"Decided on 15 Jan 2026\.", r"\(\d+,\d{3} bytes\)"],
        "readme": [r" 1 row ", r" 22 rows ", r" 12,011 rows ", r"15 Jan 2026\."],
    },
    "de": {
        "drawer": [r"bis zum 04\.03\.2099, 05:06 UTC\.", r"Herunterladen \(\d+(,\d)? kB\)"],
        "everywhere": [r"Your orders: Der Export enthält 12\.011 von 12\.345 Zeilen\."],
        "receipt": [r"Entschieden am 15\.01\.2026\.", r"\(\d+\.\d{3} Byte\)"],
        "readme": [r" 1 Zeile ", r" 22 Zeilen ", r" 12\.011 Zeilen ", r"15\.01\.2026\."],
    },
    "es": {
        "drawer": [r"hasta el 4 mar 2099, 05:06 UTC\.", r"Descargar \(\d+(,\d)? kB\)"],
        "everywhere": [r"Your orders: la exportación incluye 12\.011 de 12\.345 filas\."],
        "receipt": [r"Decidido el 15 ene 2026\.", r"\(\d+\.\d{3} bytes\)"],
        "readme": [r" 1 fila ", r" 22 filas ", r" 12\.011 filas ", r"15 ene 2026\."],
    },
    "it": {
        "drawer": [r"fino al 4 mar 2099, 05:06 UTC\.", r"Scarica \(\d+(,\d)? kB\)"],
        "everywhere": [r"I tuoi ordini: l’esportazione include 12\.011 di 12\.345 righe\."],
        "receipt": [r"15 gen 2026\.", r"\(\d+\.\d{3} byte\)", r"Una riga per ogni sonda\."],
        "readme": [r" 1 riga ", r" 22 righe ", r" 12\.011 righe ", r"15 gen 2026\."],
    },
    "fr": {
        "drawer": [r"jusqu’au 4 mars 2099, 05:06 UTC\.", r"Télécharger \(\d+(,\d)? ko\)"],
        "everywhere": [r"Your orders : l’export contient 12 011 des 12 345 lignes\."],
        "receipt": [r"Décidé le 15 janv\. 2026\.", r"\(\d+ \d{3} octets\)"],
        "readme": [r" 1 ligne ", r" 22 lignes ", r" 12 011 lignes ", r"15 janv\. 2026\."],
    },
    "uk": {
        "drawer": [r"до 4 бер\. 2099 р\., 05:06 UTC\.", r"Завантажити \(\d+(,\d)? кБ\)"],
        "everywhere": [r"Your orders: включено 12 011 з 12 345 рядків\."],
        "receipt": [r"15 січ\. 2026 р\. ", r"\(\d+ \d{3} байт(и|ів)?\)"],
        "readme": [r" 1 рядок ", r" 22 рядки ", r" 12 011 рядків ", r"15 січ\. 2026 р\. "],
    },
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_real_pages_have_the_languages_plurals_dates_and_sizes(shop, language):
    client = shop.sign_in(language, locale=language)
    export = client.ready()
    statement = "UPDATE provibr.links SET expires_at = '2099-03-04 05:06Z' WHERE export_id = %s"
    shop.sql(statement, export["id"])
    pages = {
        "drawer": client.get("/").text,
        "receipt": client.get(f"/exports/{export['id']}/receipt").text,
        "readme": Archive(client.download(export).content).read("README.html").decode(),
    }
    for name, html in pages.items():
        assert f'<html lang="{language}"' in html
        for pattern in EXPECTED[language][name] + EXPECTED[language]["everywhere"]:
            assert re.search(pattern, plain(html)), (name, pattern)


@pytest.mark.parametrize(
    ("accepted", "title"),
    [
        ("uk-UA,uk;q=0.9", "Перевірити ваш експорт"),
        ("de-AT,en;q=0.8", "Ihren Export prüfen"),
        ("es-419", "Comprobar su exportación"),
        ("ja,fr-CH;q=0.8", "Vérifier votre export"),
        ("ja", "Check your export"),
    ],
)
def test_without_a_hand_off_the_browser_chooses(shop, accepted, title):
    page = shop.client().get("/verify", headers={"Accept-Language": accepted})
    assert f"<title>{title}</title>" in page.text
