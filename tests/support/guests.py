"""A shop that also sells to people with no account."""

SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY, email text, password_digest text);
CREATE TABLE orders (id int PRIMARY KEY, user_id int REFERENCES users, email text, note text);
CREATE TABLE lines (order_id int REFERENCES orders, item text);
CREATE TABLE sign_ins (user_id int NOT NULL REFERENCES users, email text);
CREATE TABLE newsletter (email text, topic text);
INSERT INTO users VALUES (1, 'ada_l@example.com', 'SECRET');
INSERT INTO orders VALUES
  (1, NULL, 'ADA_L@example.com', 'As a guest'), (2, 1, 'ada_l@example.com', 'STRANGER to a guest'),
  (3, NULL, 'adaxl@example.com', 'STRANGER'), (4, NULL, '', 'STRANGER');
INSERT INTO lines VALUES (1, 'Tea'), (1, 'Cup'), (2, 'STRANGER'), (3, 'STRANGER');
INSERT INTO sign_ins VALUES (1, 'ada_l@example.com');
INSERT INTO newsletter VALUES ('Ada_L@example.com', 'Tea'), ('adaxl@example.com', 'STRANGER');
"""
NEWSLETTER = "lower(email) = :subject"
GUEST_ORDERS = f"user_id IS NULL AND {NEWSLETTER}"
CATALOG = f"""
subject.user = {{ table = "users", key = "id" }}
subject.guest = {{ address = true, title = "Your address" }}

[section.users]
table = "users"
columns = ["id", "email"]
omit.password_digest = "A credential."
rows.user = "id = :subject"

[section.orders]
table = "orders"
columns = ["id", "user_id", "email", "note"]
rows.user = "user_id = :subject"
rows.guest = "{GUEST_ORDERS}"

[section.lines]
table = "lines"
columns = ["order_id", "item"]
rows.user = {{ via = "order_id", to = "orders.id" }}
rows.guest = {{ via = "order_id", to = "orders.id" }}

[section.sign_ins]
table = "sign_ins"
columns = ["user_id", "email"]
rows.user = "user_id = :subject"

[section.newsletter]
table = "newsletter"
columns = ["email", "topic"]
rows.guest = "{NEWSLETTER}"
"""
