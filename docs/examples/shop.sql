-- The sample database of docs/tutorial.md: a small shop with two made-up customers.

CREATE TABLE customers (
  id            bigint PRIMARY KEY,
  email         text NOT NULL UNIQUE,
  name          text NOT NULL,
  password_hash text NOT NULL,
  created_at    timestamptz NOT NULL
);

CREATE TABLE employees (
  id    bigint PRIMARY KEY,
  email text NOT NULL UNIQUE,
  name  text NOT NULL
);

CREATE TABLE products (
  id    bigint PRIMARY KEY,
  title text NOT NULL,
  price numeric(8, 2) NOT NULL
);

CREATE TABLE orders (
  id          bigint PRIMARY KEY,
  customer_id bigint NOT NULL REFERENCES customers,
  packed_by   bigint REFERENCES employees,
  address     text NOT NULL,
  placed_at   timestamptz NOT NULL
);
CREATE INDEX ON orders (customer_id);

CREATE TABLE order_lines (
  id         bigint PRIMARY KEY,
  order_id   bigint NOT NULL REFERENCES orders,
  product_id bigint NOT NULL REFERENCES products,
  quantity   integer NOT NULL,
  price      numeric(8, 2) NOT NULL
);
CREATE INDEX ON order_lines (order_id);

INSERT INTO customers VALUES
  (1, 'one@example.com', 'Customer One', 'not-a-real-hash-1', '2026-01-05 09:00+00'),
  (2, 'two@example.com', 'Customer Two', 'not-a-real-hash-2', '2026-02-11 17:30+00');

INSERT INTO employees VALUES (1, 'packing@example.com', 'Employee One');

INSERT INTO products VALUES (1, 'Teapot', 24.00), (2, 'Green tea', 6.50), (3, 'Cup', 8.00);

INSERT INTO orders VALUES
  (1, 1, 1, '1 First Street', '2026-03-02 10:15+00'),
  (2, 2, 1, '2 Second Street', '2026-03-09 14:40+00'),
  (3, 1, NULL, '1 First Street', '2026-04-20 08:05+00');

INSERT INTO order_lines VALUES
  (1, 1, 1, 1, 24.00),
  (2, 1, 2, 2, 6.50),
  (3, 2, 3, 4, 8.00),
  (4, 3, 2, 3, 6.50);
