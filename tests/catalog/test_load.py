import pytest

from provibr.catalog.fragments import is_constant
from provibr.catalog.load import load_catalog
from provibr.errors import CatalogError
from tests.support.shop import CATALOG

ORDERS = 'rows.user = "user_id = :subject"'

EXCLUDE = "[exclude.probes]"
GROUP = '[group.shop]\ntitle = "Shop"\nsections = '


@pytest.fixture
def path(tmp_path):
    return tmp_path / "catalog.toml"


def test_a_catalog_saved_on_windows_reads_the_same(path):
    path.write_text(CATALOG, encoding="utf-8")
    clean = load_catalog(path)
    path.write_text(CATALOG, encoding="utf-8-sig", newline="\r\n")
    assert (load_catalog(path), load_catalog(path).sha256) == (clean, clean.sha256)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            'title = "Your p',
            'titel = "Your p',
            "section.profile.titel: unknown key. Did you mean title?",
        ),
        ("[exclude.probes]", "[exlude.probes]", "exlude: unknown key. Did you mean exclude?"),
        ("{ as =", "{ ass =", "section.profile.mask.settings.ass: unknown key. Did you mean as?"),
        ("decided = 2026-01-15", "", "exclude.probes.decided: is missing"),
        ("2026-01-15", '"15/01/2026"', "exclude.probes.decided: write a date like"),
        ('"A credential."', '" "', "section.profile.omit.password: this is empty"),
        ("omit.password", "omit.name", "column name is both listed and omitted"),
        ("mask.settings", "mask.setting", "add setting to columns"),
        (ORDERS, 'rows.users = "user_id = :subject"', "no [subject.users]. Did you mean user?"),
        (ORDERS, 'rows.user = "true -- :subject"', "would export everyone's rows"),
        (ORDERS, 'rows.user = "user_id = :subject) OR (true"', "parentheses do not match"),
        (ORDERS, 'rows.user = "user_id = :subject; SELECT 1"', "no semicolon"),
        (ORDERS, 'rows.user = "user_id = :subject AND item = \'a"', "quote is not closed"),
        (ORDERS, "", "say whose rows these are"),
        ('table = "orders"', 'table = "my orders"', "is not a table name"),
        ('table = "orders"', 'table = "probes"', "probes is also excluded"),
        ('table = "orders"', 'table = "provibr.exports"', "not the host's data"),
        ("[section.orders]", '[section."../orders"]', "Rename it"),
        ("[section.orders]", "[section.Notes]", "would share a file"),
        ("describe.price", "heading.prize", "add prize to columns, as heading names it"),
        ("decided =", 'reason_for.usr = "x"\ndecided =', "no [subject.usr]. Did you mean user?"),
        (EXCLUDE, f'{GROUP}["order"]\n{EXCLUDE}', "no [section.order]. Did you mean orders?"),
        (EXCLUDE, f'{GROUP}["notes", "notes"]\n{EXCLUDE}', "notes is already in group.shop"),
        (EXCLUDE, f'{GROUP}["notes"]\ntitel = ""\n{EXCLUDE}', "Did you mean title?"),
        ('table = "orders"', "table = “orders”", "Use straight quotes"),
        ('table = "orders"', 'table =\xa0"orders"', "no-break spaces"),
        ("[section.orders]", "[section.orders", "is not valid TOML"),
        ('["id", "name"]', "[" * 5000 + "]" * 5000, "nested too deeply"),
        ("2026-01-15", "9" * 5000, "number that is too long"),
        ("2026-01-15", "0x" + "f" * 5000, "exclude.probes.decided: write a date like"),
        ('key = "id"', "key = 0x" + "f" * 5000, "write text in quotes"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_catalog_names_the_file_the_place_and_the_remedy(path, old, new, message):
    assert old in CATALOG
    path.write_text(CATALOG.replace(old, new), encoding="utf-8")
    with pytest.raises(CatalogError) as raised:
        load_catalog(path)
    assert str(raised.value).startswith(f"{path}: ")
    assert message in str(raised.value)


def test_a_missing_huge_or_utf16_file_is_refused_with_its_cause(path):
    with pytest.raises(CatalogError, match="Set PROVIBR_CATALOG"):
        load_catalog(path)
    path.write_text(CATALOG, encoding="utf-16")
    with pytest.raises(CatalogError, match="Save it again with the encoding UTF-8"):
        load_catalog(path)
    path.write_bytes(b"#" * 10_000_001)
    with pytest.raises(CatalogError, match="over 10 MB"):
        load_catalog(path)


def test_a_mask_hides_all_only_if_it_is_one_literal():
    whole = ["NULL", "null::text", "(NULL) :: numeric(9, 2)[]", "CAST(NULL AS date) -- x", "0"]
    whole += ["'***'", "'it''s hidden'", "NULL::timestamp(3) with time zone", "'{}'::jsonb"]
    partial = ["left(a, 2)", "nullable", "NULLIF(a, '')", "'*' || a", "NULL::text || a", "e"]
    assert [mask for mask in whole + partial if is_constant(mask)] == whole
