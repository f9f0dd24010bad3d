"""A host for reading an archive in a browser. Customer 1 has something of everything."""

import base64

HOSTILE = '</pre></script><img src=//example.invalid/a onerror="ran=1"><!--rows--> &amp; "},{"'
HEBREW = "שלום עולם!"
PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
_SCRIPT = "<script>window.ran = 1; if (window.opener) opener.ran = 1</script>"
_SVG = f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{_SCRIPT}</svg>'.encode()
FILES = {
    "cover #1 ü.png": PICTURE,
    "page.html": _SCRIPT.encode(),
    "drawing.svg": _SVG,
    "disguised.png": _SVG,
}
_RETIRED = [f"retired_{number}" for number in range(8)]

SCHEMA = f"""
CREATE TABLE customers (
  id int PRIMARY KEY, name text, joined_at timestamptz, born date, is_member bool, pin text,
  phone text, invited_by int);
CREATE TABLE books (id int PRIMARY KEY, title text);
CREATE TABLE orders (
  id bigint PRIMARY KEY, customer_id int, book_id int, total numeric, placed_at timestamptz,
  due date, is_gift bool, note text, extra jsonb, coupon text);
CREATE TABLE parcels (
  id int PRIMARY KEY, order_id bigint REFERENCES orders, number text, sent_on date, fee numeric);
CREATE TABLE scans (id int PRIMARY KEY, parcel int, place text, at timestamptz);
CREATE TABLE visits (
  id int PRIMARY KEY, customer_id int, day date, order_id bigint REFERENCES orders);
CREATE TABLE letters (id int PRIMARY KEY, customer_id int, body text, tone text);
CREATE TABLE uploads (id int PRIMARY KEY, customer_id int, paths text[], scan oid);
CREATE TABLE refunds (id int PRIMARY KEY, customer_id int);
{"".join(f"CREATE TABLE {name} (id int);" for name in _RETIRED)}

INSERT INTO customers VALUES
  (1, '{HEBREW}', '2026-02-28 23:45Z', '1990-05-01', true, 'SECRET', '07700900123', NULL),
  (2, 'Invited friend', NULL, NULL, NULL, 'SECRET', NULL, 1);
INSERT INTO books VALUES (1, 'Émile'), (2, 'Zorba');
INSERT INTO orders VALUES
  (9007199254740992, 1, 2, 100.10, '2026-02-28 23:45:00.123456Z', '2026-03-01', true,
   '{HOSTILE}', '{{"n": 9007199254740993, "s": "],"}}', NULL),
  (9007199254740993, 1, 1, 9.50, '2025-12-01 08:00Z', 'infinity', false, '{HEBREW}',
   '"2026-02-31"', NULL),
  (9007199254740994, 1, 77, -3, NULL, NULL, NULL, NULL, '"2026-01-02T10:00:00Z"', NULL);
INSERT INTO parcels VALUES
  (1, 9007199254740992, '2026-100005', '2026-06-01', 581.83),
  (2, 9007199254740992, '2026-100002', '2026-01-06', 1581.83),
  (3, 9007199254740993, '{HOSTILE}', '2025-06-30', 1200);
INSERT INTO scans VALUES
  (100005, 2, 'Leeds', '2026-01-07 10:00Z'), (1, 1, 'Door', '2026-06-30 22:30Z'),
  (2, 1, 'Depot', '2026-06-02 10:00Z'), (3, 3, 'Hull', NULL);
INSERT INTO visits
SELECT n, 1, date '2020-01-01' + n, CASE WHEN n IN (1, 2100) THEN 9007199254740993 END
FROM generate_series(1, 2200) n;
INSERT INTO letters VALUES (1, 1, repeat('Dear shop, ', 100000)), (2, 1, 'Short');
INSERT INTO uploads VALUES
  (1, 1, ARRAY{[*FILES]}, lo_from_bytea(4242, 'scanned')), (2, 1, '{{gone.pdf,../out.pdf}}', 0);
"""

CATALOG = f"""
[subject.customer]
table = "customers"
key = "id"
label = "name"

[notice]
held_elsewhere = "Card details are with our bank."

[group.buying]
title = "What you bought"
sections = ["refunds", "orders", "uploads"]

[group.unused]
title = "Nothing here"
sections = ["returns"]

[section.invited]
table = "customers"
columns = ["id", "invited_by"]
rows.customer = "invited_by = :subject"
omit.name = "Theirs."
omit.joined_at = "Theirs."
omit.born = "Theirs."
omit.is_member = "Theirs."
omit.pin = "Theirs."
omit.phone = "Theirs."

[section.visits]
table = "visits"
columns = ["id", "customer_id", "day", "order_id"]
rows.customer = "customer_id = :subject"

[section.scans]
table = "scans"
columns = ["id", "parcel", "place", "at"]
rows.customer = {{ via = "parcel", to = "parcels.id" }}

[section.parcels]
table = "parcels"
label = "number"
columns = ["id", "order_id", "number", "sent_on", "fee"]
rows.customer = {{ via = "order_id", to = "orders.id" }}

[section.letters]
table = "letters"
columns = ["id", "customer_id", "body"]
rows.customer = "customer_id = :subject"

[section.uploads]
table = "uploads"
columns = ["id", "customer_id", "paths", "scan"]
attachments = "paths"
oid.scan = "large_object"
rows.customer = "customer_id = :subject"

[section.orders]
table = "orders"
label = "book_id"
columns = ["id", "book_id", "total", "placed_at", "due", "is_gift", "note", "extra", "coupon"]
omit.customer_id = "It is you."
lookup.book_id = {{ to = "books.id", column = "title" }}
heading.total = {{ en = "You paid", it = "Hai pagato" }}
describe.total = "In euros."
rows.customer = "customer_id = :subject"

[section.refunds]
table = "refunds"
columns = ["id", "customer_id"]
rows.customer = "customer_id = :subject"

[section.returns]
table = "refunds"
columns = ["id", "customer_id"]
rows.customer = "customer_id = :subject"

[section.account]
title = "Your account"
table = "customers"
columns = ["id", "name", "joined_at", "born", "is_member", "pin", "phone", "invited_by"]
mask.pin = {{ as = "NULL::text", reason = "It opens your account." }}
mask.phone = {{ as = "right(phone, 3)", reason = "It gets your codes." }}
rows.customer = "id = :subject"

[[accept]]
kind = "others_rows"
table = "customers"
column = "id"
section = "invited"
reason = "It says only whom they invited."

[exclude.retired]
tables = {_RETIRED}
reason = "These hold no rows any more."
reason_for.customer = "No customer is in these."
decided = 2026-01-15
"""
ROW_CAP = 2100


def unpacked_export(make_site, folder):
    """The site, and the folder of customer 1's archive."""
    (folder / "uploads").mkdir()
    for name, content in FILES.items():
        (folder / "uploads" / name).write_bytes(content)
    site = make_site(SCHEMA, CATALOG, row_cap=ROW_CAP, attachment_dir=folder / "uploads")
    archive = site.export("customer", "1")
    archive.zip.extractall(folder)
    return site, folder / archive.folder
