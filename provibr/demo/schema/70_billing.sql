CREATE TABLE billing_profile (
    organisation_id bigint PRIMARY KEY REFERENCES organisation,
    legal_name text, email text, currency text
);
INSERT INTO billing_profile
SELECT id, name || pick(id, ' S.r.l.', ' SARL'), 'accounts@' || slug || '.example', 'EUR'
FROM organisation;

CREATE TABLE payment_method (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    kind text, ends_with text, processor_token text
);
INSERT INTO payment_method
SELECT id, parent_id, pick(n, 'card', 'direct debit'), lpad(spread(id, 900)::text, 4, '0'),
       secret('processor', id)
FROM rows_for('organisation', 2);

CREATE TABLE invoice (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    number text, issued_on date, total numeric(12, 2)
);
INSERT INTO invoice
SELECT id, parent_id, '2026-' || id, date '2026-01-01' + n * interval '1 month', NULL
FROM rows_for('organisation', 11);

CREATE TABLE invoice_line (
    id bigint PRIMARY KEY, invoice_id bigint NOT NULL REFERENCES invoice,
    description text, amount numeric(12, 2)
);
INSERT INTO invoice_line
SELECT id, parent_id, pick(n, 'Servers', 'Dedicated machines', 'Backup storage', 'Yearly discount'),
       (ARRAY[222.90, 380.00, 12 + spread(id, 2000) / 100.0, -45.50])[n]
FROM rows_for('invoice', 4);
UPDATE invoice SET total = (SELECT sum(amount) FROM invoice_line WHERE invoice_id = invoice.id);

CREATE TABLE payment (
    id bigint PRIMARY KEY, invoice_id bigint NOT NULL REFERENCES invoice,
    amount numeric(12, 2), paid_on date
);
INSERT INTO payment SELECT id, id, total, issued_on + 3 FROM invoice ORDER BY id;

CREATE TABLE credit (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    description text, amount numeric(12, 2), booked_at timestamptz
);
INSERT INTO credit
SELECT id, parent_id, pick(n, 'Welcome credit', 'Spent on snapshots', 'Refund for an outage'),
       (ARRAY[100.00, -100.00, 18.40])[n], at
FROM rows_for('organisation', 3);

CREATE TABLE ticket (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    topic text, state text, opened_at timestamptz, assigned_to text
);
INSERT INTO ticket
SELECT id, parent_id, pick(n, 'Slow disk on ' || slug || '-db-1', 'Питання щодо рахунку', '无法连接到服务器'),
       'closed', at, 'Support desk ' || n
FROM rows_for('organisation', 3);

CREATE TABLE ticket_message (
    id bigint PRIMARY KEY, ticket_id bigint NOT NULL REFERENCES ticket,
    person_id bigint REFERENCES person, body text, sent_at timestamptz
);
INSERT INTO ticket_message
SELECT r.id, t.id, CASE n WHEN 1 THEN actor(t.id) END,
       pick(serial, 'Writes have been slow since this morning. The log is attached.',
            'We have moved the volume to another disk. Please try again.',
            'Чому в рахунку є рядок із від''ємною сумою?', 'Це знижка за річну передплату.',
            '从今天早上开始无法通过 SSH 连接。', '防火墙规则阻止了 22 端口，现已恢复。'),
       t.opened_at + (n - 1) * interval '25 minutes'
FROM rows_for('ticket', 2) AS r JOIN ticket AS t ON t.id = r.parent_id;

CREATE TABLE ticket_attachment (
    id bigint PRIMARY KEY, ticket_id bigint NOT NULL REFERENCES ticket, path text NOT NULL
);
INSERT INTO ticket_attachment
SELECT id, parent_id, slug || '/' || pick(serial, 'disk.log', 'рахунок.txt', 'ssh.log')
FROM rows_for('ticket', 1);
