"""`provibr decide` on real applications' databases."""

import json
import re

import pytest

from provibr.catalog.load import parse_catalog
from tests.benchmarks.adoption import LABELLED, load_labelled, score_labels
from tests.benchmarks.deciding import adopt_nonsense, adopt_pretix, rows_given
from tests.support.deciding import deciding
from tests.support.drafting import Host
from tests.support.shared import load_shared, shared_databases

pytestmark = pytest.mark.long

FILES = [
    "attachments/2026/Damage_photo_Alice.jpg",
    "attachments/2026/ID_check_Alice.jpg",
    "avatars/Alice.png",
]


def test_pretix_by_a_person_who_knows_it_and_by_one_who_presses_enter(cluster, host):
    load_shared(cluster, "pretix", host.url)
    right = (shared_databases() / "pretix.toml").read_text("utf-8")
    session, missed, extra = adopt_pretix(host, right)
    assert (missed, extra, session.round.report.errors) == (set(), set(), [])
    assert len(session.answered) <= 40
    assert len(session.text.splitlines()) <= 500

    with deciding(host.url, host.draft("customer=pretixbase_customer", sample=True)) as session:
        text = session.finish()
    ids = [str(id) for id in range(1, 9)]
    assert rows_given(host, text, "customer", ids) < rows_given(host, right, "customer", ids)
    with host.connect() as connection:
        secrets = [row["secret"] for row in connection.execute("TABLE pretixbase_order")]
    exported = json.dumps(host.rows(text, "customer"))
    assert not re.search("|".join([*secrets, "pbkdf2", "bruno", "hana"]), exported)


@pytest.mark.parametrize("name", LABELLED)
def test_a_labelled_schema_by_its_recommended_answers_and_with_nonsense_names(cluster, host, name):
    labels = load_labelled(shared_databases() / "labelled" / name, cluster, host.url)
    with deciding(host.url, host.draft(labels["subject"]), sample=False) as session:
        found = score_labels(labels, session.finish())
    assert (found.secrets, found.foreign) == ([], [])

    exported, reached, _ = adopt_nonsense(host, labels, numbered=name == "openstreetmap")
    assert exported >= 0.9 * reached


def test_a_few_answers_give_a_shop_the_right_archive(cluster, database, make_site, tmp_path):
    load_shared(cluster, "oscar", database)
    for name in FILES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    host = Host(database)
    drafted = host.draft("user=auth_user", sample=True)
    with deciding(database, drafted) as session:
        assert not re.search(
            "(?i)alice|bruno|chloe|gustav|SECRET-|@", json.dumps(session.questions)
        )
        cautious = json.dumps(host.rows(session.finish(), id="2"))
    assert not re.search("SECRET|(?i:bruno|chloe|gustav|staffsam)", cautious)
    with deciding(database, drafted) as session:
        # The shop confirms addresses, so a guest's orders are the address holder's.
        session.answer("row:order_order.user.guest_email", "include")
        text = session.finish()
    assert parse_catalog(text).groups

    site = make_site(schema=None, catalog=text, source_url=database, attachment_dir=tmp_path)
    archive = site.export("user", 2)
    assert archive.envelope["open_checks"] == []
    assert not re.search(b"SECRET|(?i:bruno|chloe|gustav|staffsam)", archive.everything())
    assert [order["id"] for order in archive.rows("order_order")] == [1, 2, 7]
    for section in ("order_billingaddress", "order_shippingaddress"):
        assert [address["id"] for address in archive.rows(section)] == [1, 2, 7]
    assert len(archive.rows("order_line")) == len(archive.rows("order_lineattribute")) == 6
    assert {row["value"] for row in archive.rows("order_lineattribute")} == {"For Alice"}
    assert all(line["product_title"] for line in archive.rows("basket_line"))
    files = [name for name in archive.names if name.startswith("data/files/")]
    assert sorted(archive.read(name).decode() for name in files) == FILES
