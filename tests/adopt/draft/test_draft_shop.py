"""From `provibr draft --sample` to a right archive, on a django-oscar shop."""

import difflib
import re

import pytest

from tests.support.shared import load_shared

pytestmark = pytest.mark.long

TARGET_LINES = 60
FILES = [
    "attachments/2026/Damage_photo_Alice.jpg",
    "attachments/2026/ID_check_Alice.jpg",
    "avatars/Alice.png",
]
DECISIONS = """
[exclude.staff_and_suppliers]
tables = ["catalogue_productattributevalue", "catalogue_productattributevalue_value_multi_option",
  "django_admin_log", "offer_rangeproductfileupload", "order_ordernote", "partner_partner",
  "partner_partner_users", "partner_partneraddress", "partner_stockrecord"]
reason = "These are working records of our staff and our suppliers."
decided = 2026-12-29

[exclude.wishlists_wishlistsharedemail]
reason = "These are other people's addresses."
decided = 2026-12-29
"""


def edit(draft):
    """What a person does: decides the live sections' suggestions, and answers the questions."""
    live, mark, rest = draft.partition("\n# [section.")
    live = re.sub(r'(?m)^# (omit\.\w+) = "".*', r'\1 = "It could be misused."', live)
    # The shop confirms addresses, so a guest's orders and reviews are the address holder's.
    live = re.sub(r'(?m)^  # ("user_id IS NULL.*"|"guest_email"|"value"),.*', r"  \1,", live)
    for column, reason in (("sender_id", "It identifies our staff."), ("extra_data", "A secret.")):
        pattern = rf'(?s)(  # "{column}",.*?\n\]\n)'
        live = re.sub(pattern, rf'\1omit.{column} = "{reason}"\n', live)
    questions, mark_2, group = rest.partition("# [exclude.unrelated]")
    group = (mark_2 + group).replace('""', '"These are the same for every customer."')
    return live + mark + questions + re.sub("(?m)^# ", "", group) + DECISIONS


def changed_lines(old, new):
    """As `diff` counts them: a line that was edited counts twice."""
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), n=0)
    return sum(line[0] in "+-" for line in list(lines)[2:])


def test_a_small_edit_gives_the_right_archive(cluster, database, make_site, tmp_path):
    load_shared(cluster, "oscar", database)
    for name in FILES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    site = make_site(schema=None, catalog="", source_url=database, attachment_dir=tmp_path)
    draft = site.run("draft", "user=auth_user", "--sample", database_url=None).stdout
    assert not re.search("(?i)alice|bruno|chloe|gustav|staffsam|SECRET-|@", draft)
    site.catalog.write_text(draft, encoding="utf-8")
    assert site.run("draft", "--update", "--sample").stdout == draft

    site.catalog.write_text(catalog := edit(draft), encoding="utf-8")
    print(changed_lines(draft, catalog), "changed lines")
    assert changed_lines(draft, catalog) <= TARGET_LINES
    for command in ("check", "audit"):
        result = site.run(command)
        assert result.returncode == 0, result.stdout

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
