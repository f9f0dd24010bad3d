"""Whatever its type or collation, a key matches its owner's rows and nobody else's."""

import uuid

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from provibr.config.settings import Settings
from provibr.doctor.source import catalog as examine_catalog
from provibr.errors import ExportFailure
from tests.support.drafting import Host
from tests.support.orders import CATALOG, least_privilege, tables

CITEXT = "CREATE SCHEMA extensions; CREATE EXTENSION citext SCHEMA extensions;"
CASELESS = f"""{CITEXT} CREATE COLLATION extensions.caseless
    (provider = icu, locale = 'und-u-ks-level2', deterministic = false);"""


@pytest.mark.parametrize(
    ("number", "others"),
    [("int", ["007", "+7"]), ("numeric", ["007", "7.0"]), ("float8", ["007", "7e0", "-0"])],
)
def test_a_key_is_never_turned_into_another_to_fit_a_column(host, number, others):
    host.execute(tables("text", number) + "INSERT INTO orders VALUES (7, 'lamp')")
    host.execute(f"INSERT INTO users SELECT unnest(ARRAY{['7', *others]})")
    assert host.counts(CATALOG, id="7")["orders"] == 1
    for key in others:
        with pytest.raises(ExportFailure, match="would become a different one"):
            host.rows(CATALOG, id=key)
    assert host.counts(CATALOG.replace("owner =", "owner::text ="), id="007")["orders"] == 0


def test_citext_off_the_search_path_ignores_case_or_fails(host):
    host.execute(CITEXT + "CREATE DOMAIN address AS extensions.citext;")
    host.execute(tables("extensions.citext", "address"))
    host.execute("INSERT INTO users VALUES ('a'); INSERT INTO orders VALUES ('a'), ('A'), ('b')")
    role, reader = least_privilege(host)
    assert host.counts(CATALOG, id="a") == reader.counts(CATALOG, id="a")
    assert reader.counts(CATALOG, id="A")["orders"] == 2
    host.execute(f"REVOKE USAGE ON SCHEMA extensions FROM {role}")
    with pytest.raises(ExportFailure):
        reader.rows(CATALOG, id="a")


def test_a_join_on_a_type_whose_operators_are_out_of_reach_fails(host, tmp_path):
    host.execute(CITEXT + tables("int", "extensions.citext"))
    host.execute("ALTER TABLE users ADD email extensions.citext; INSERT INTO users VALUES (1, 'a')")
    host.execute("INSERT INTO orders VALUES ('A')")
    text = CATALOG.replace("owner = ", "owner IN (SELECT u.email FROM users u WHERE u.id = ")
    text = text.replace('u.id = :subject"', 'u.id = :subject)"')
    role, reader = least_privilege(host, text)
    assert reader.counts(text)["orders"] == 1
    host.execute(f"REVOKE USAGE ON SCHEMA extensions FROM {role}")
    with pytest.raises(ExportFailure, match='USAGE on "extensions"'):
        reader.rows(text)
    (catalog := tmp_path / "catalog.toml").write_text(text)
    said = examine_catalog(Settings(source_url=reader.url, catalog=catalog), False)
    assert any(f.level == "error" and 'USAGE on "extensions"' in f.message for f in said)


def test_rows_are_matched_in_the_keys_own_collation(database):
    # Not every build has ICU.
    host = Host(database)
    host.execute(CASELESS + tables("text COLLATE extensions.caseless", "text"))
    host.execute("INSERT INTO users VALUES ('Al'); INSERT INTO orders VALUES ('AL'), ('al'), ('b')")
    assert least_privilege(host)[1].counts(CATALOG, id="al")["orders"] == 2


def test_a_collation_that_takes_two_subjects_for_one_fails_their_exports(database):
    host = Host(database)
    host.execute(CASELESS + tables("text", "text COLLATE extensions.caseless"))
    host.execute("INSERT INTO users VALUES ('a'), ('A'), ('b'); INSERT INTO orders TABLE users")
    assert "loose_key" in [warning.kind for warning in host.check(CATALOG).warnings]
    assert host.counts(CATALOG, id="b")["orders"] == 1
    with pytest.raises(ExportFailure, match="matches another subject too"):
        host.rows(CATALOG, id="a")
    exact = CATALOG.replace('"owner = :subject"', """'owner COLLATE "C" = :subject'""")
    assert host.rows(exact, id="a")["orders"] == [{"owner": "a", "item": None}]


def test_a_citext_column_ignores_case_beside_a_text_key(host):
    host.execute(CITEXT + tables("varchar(9)", "extensions.citext"))
    host.execute("INSERT INTO users VALUES ('a'), ('b'), ('B')")
    host.execute("INSERT INTO orders VALUES ('a'), ('A'), ('b'), ('B')")
    assert least_privilege(host)[1].counts(CATALOG, id="a")["orders"] == 2
    with pytest.raises(ExportFailure, match="another subject too"):
        host.rows(CATALOG, id="b")
    assert host.counts(CATALOG.replace("owner =", "owner::text ="), id="b")["orders"] == 1


def test_check_fails_where_a_citext_key_is_compared_as_text(host):
    host.execute(CITEXT + tables("extensions.citext", "text"))
    assert [error.kind for error in host.check(CATALOG).errors] == ["exact_key"]


def test_a_cast_of_the_key_fails_only_where_it_merges_two_subjects(host):
    host.execute(tables("text", "int") + "INSERT INTO users VALUES ('007'), ('7'), ('008'), ('x')")
    host.execute("INSERT INTO orders VALUES (7), (8)")
    text = CATALOG.replace("owner = :subject", "owner = :subject::int")
    assert host.counts(text, id="008")["orders"] == 1
    with pytest.raises(ExportFailure, match="another subject too"):
        host.rows(text, id="007")


KEYS = {
    "int": ["7", "8"],
    "text": ["7", "007", " 7", "7.0", "a", "A"],
    "varchar(9)": ["7", "07", "a"],
    "numeric": ["7", "70"],
    "uuid": [str(uuid.UUID(int=number)) for number in (10, 11)],
    "extensions.citext": ["a", "b", "7", "07"],
    'text COLLATE "C"': ["a", "A", "7"],
    "text COLLATE extensions.caseless": ["a", "b", "7"],
}


@pytest.fixture(scope="module")
def generated(new_database):
    host = Host(new_database())
    host.execute(CASELESS)
    return host


@pytest.mark.long
@settings(max_examples=25)
@given(
    key_type=st.sampled_from(sorted(KEYS)),
    owner_type=st.sampled_from(
        [None, "text", "bigint", "numeric", "text COLLATE extensions.caseless"]
    ),
    condition=st.sampled_from(
        [
            "owner = :subject",
            "owner IN (SELECT u.id FROM users u WHERE u.id = :subject)",
            "EXISTS (SELECT FROM users WHERE id = :subject AND id = owner)",
            "owner IN (SELECT owner FROM users WHERE id = :subject)",
        ]
    ),
    is_restricted=st.booleans(),
)
def test_generated_schemas_give_the_owners_rows_or_fail(
    generated, key_type, owner_type, condition, is_restricted
):
    keys = KEYS[key_type]
    # A number column can refer only to the keys that are plain numbers.
    is_number = owner_type in ("bigint", "numeric")
    owners = [key for key in keys if not is_number or key in ("7", "8", "70")]
    generated.execute(
        f"DROP TABLE IF EXISTS users, orders; {tables(key_type, owner_type or key_type)}"
        + "".join(f"INSERT INTO users VALUES ('{key}');" for key in keys)
        + "".join(f"INSERT INTO orders VALUES ('{key}', '{key}');" for key in owners)
    )
    text = CATALOG.replace("owner = :subject", condition)
    reader = generated
    if is_restricted:
        reader = least_privilege(generated)[1]
    for key in keys:
        try:
            items = [row["item"] for row in reader.rows(text, id=key)["orders"]]
        except (ExportFailure, psycopg.DataError, psycopg.errors.IndeterminateCollation):
            assert owner_type or "SELECT owner" in condition, "only a mismatch may fail"
        else:
            assert items == [key] * (key in owners)
