"""Every form of `rows`, on every kind of table, with all the indexes that they need."""

ROWS = 6000
# User 1 has orders 1 to 3, and user 2 has more than a list of values may hold.
SCHEMA = f"""
CREATE TABLE users (id int PRIMARY KEY, email text);
INSERT INTO users SELECT n, 'u' || n || '@example.org' FROM generate_series(1, 9) n;
CREATE TABLE kinds (id int PRIMARY KEY, name text UNIQUE);
INSERT INTO kinds VALUES (1, 'order'), (2, 'page');
CREATE TABLE orders AS SELECT n AS id, n % 2 AS shop, n / 2 AS number,
    CASE WHEN n < 3 THEN 1 WHEN n > {ROWS - 1100} THEN 2 WHEN n % 2 = 0 THEN n END AS user_id,
    CASE WHEN n = 3 THEN 'U1' ELSE 'g' || n END || '@example.org' AS email
  FROM generate_series(1, {ROWS}) n;
ALTER TABLE orders ADD PRIMARY KEY (id), ADD UNIQUE (shop, number);
CREATE INDEX ON orders (user_id);
CREATE INDEX ON orders (lower(email));
CREATE TABLE template AS SELECT n AS id, CASE WHEN n IN (1, 2, 70) THEN 1 END AS user_id,
    nullif(n, 70) AS order_id, n + 1 AS next_id, n % 2 AS shop, n / 2 AS number, ARRAY[n] AS ids,
    CASE WHEN n % 9 = 0 THEN 'page' ELSE 'order' END AS kind, 1 + (n % 9 = 0)::int AS kind_id,
    CASE WHEN n % 9 = 0 THEN 'about' ELSE n::text END AS target, repeat('x', 200) AS body
  FROM generate_series(1, {ROWS}) n;
CREATE TABLE keyed (LIKE template, PRIMARY KEY (id));
CREATE TABLE keyless (LIKE template);
CREATE TABLE parted (LIKE template, PRIMARY KEY (shop, id)) PARTITION BY LIST (shop);
CREATE TABLE parted_0 PARTITION OF parted FOR VALUES IN (0);
CREATE TABLE parted_1 PARTITION OF parted DEFAULT;
CREATE TABLE inherited (LIKE template, PRIMARY KEY (id));
CREATE TABLE heir () INHERITS (inherited);
CREATE VIEW viewed AS SELECT * FROM keyed WHERE id <> 2;
INSERT INTO keyed TABLE template;
INSERT INTO parted TABLE template;
INSERT INTO keyless TABLE template UNION ALL SELECT * FROM template WHERE id < 9;
INSERT INTO inherited TABLE template;
INSERT INTO heir (id, order_id) VALUES (1, 500), (500, 1);
CREATE TABLE opens AS SELECT id, id AS mail_id, order_id FROM template;
ALTER TABLE opens ADD PRIMARY KEY (id);
CREATE INDEX ON opens (mail_id);
CREATE INDEX ON opens (order_id);
"""
INDEXES = [
    *("(id)", "(user_id)", "(order_id)", "(next_id)", "(shop, number)", "(target)"),
    *("USING gin (ids)", "((target::int)) WHERE kind = 'order'"),
]
TABLES = ["keyed", "keyless", "parted", "inherited", "viewed"]
SCHEMA += "".join(
    f"CREATE INDEX ON {table} {index};" for table in [*TABLES[:-1], "heir"] for index in INDEXES
)
# A vacuum would change the plans, at a time of its own.
SCHEMA += "".join(
    f"ALTER TABLE {table} SET (autovacuum_enabled = off);"
    for table in ["orders", "opens", "keyed", "keyless", "parted_0", "parted_1", "inherited"]
)
OWN, VIA = '"user_id = :subject"', '{ via = "order_id", to = "orders.id" }'
ORDERS = "FROM orders o WHERE o.user_id = :subject"
OF_KIND = "kind_id IN (SELECT k.id FROM kinds k WHERE k.name = 'order')"
FORMS = {
    "one": VIA,
    "a list": f"[{OWN}, {VIA}]",
    "either column": '{ via = ["order_id", "next_id"], to = "orders.id", where = "shop = 1" }',
    "lists in a list": f'[{OWN}, {{ via = ["order_id", "next_id"], to = "orders.id" }}]',
    "composite": f'[{OWN}, {{ via = ["shop", "number"], to = ["orders.shop", "orders.number"] }}]',
    "polymorphic": f'[{OWN}, {{ via = "order_id", to = "orders.id", where = "{OF_KIND}" }}]',
    "their cast": f'[{OWN}, "target IN (SELECT o.id::text {ORDERS})"]',
    "own cast": f"""[{OWN}, "kind = 'order' AND target::int IN (SELECT o.id {ORDERS})"]""",
    "array": f'[{OWN}, {VIA}, "ids && ARRAY(SELECT o.id {ORDERS})"]',
    "written out": f'"user_id = :subject OR order_id IN (SELECT o.id {ORDERS})"',
    "correlated": f"""[{VIA}, '''user_id IS NOT NULL AND user_id = :subject AND
        next_id IN (SELECT o.id FROM orders o WHERE o.shop <> TABLE.shop)''']""",
}


def catalog(table, rows):
    return f"""
        subject.user = {{ table = "users", key = "id" }}
        subject.guest = {{ address = true }}
        [section.orders]
        table = "orders"
        columns = ["id"]
        rows.user = ["user_id = :subject", '''user_id IS NULL AND
            EXISTS (SELECT FROM users u WHERE u.id = :subject AND u.email = lower(orders.email))''']
        rows.guest = "lower(email) = :subject AND user_id IS NULL"
        [section.mails]
        table = "{table}"
        columns = ["id", "order_id"]
        rows.user = {rows.replace("TABLE", table)}
        rows.guest = [{VIA}, {{ via = "next_id", to = "orders.id" }}]
        [section.opens]
        table = "opens"
        columns = ["id"]
        rows.user = [{VIA}, {{ via = "mail_id", to = "mails.id" }}]
        rows.guest = [{VIA}, {{ via = "mail_id", to = "mails.id" }}]
    """
