-- The same payments under two keys. Adding the day
-- makes the key more nearly unique. Does that help?

CREATE TABLE accounts (id int, city text)
DISTRIBUTED BY (id);

CREATE TABLE payments (account_id int, day date)
DISTRIBUTED BY (account_id);

CREATE TABLE payments_by_day (account_id int, day date)
DISTRIBUTED BY (account_id, day);

INSERT INTO accounts
SELECT n, random_city()
FROM generate_series(1, 80000) AS n;

INSERT INTO payments
SELECT random(1, 80000),
  random(date '2025-01-01', date '2025-12-31')
FROM generate_series(1, 200000);

INSERT INTO payments_by_day SELECT * FROM payments;

-- Look: Keyed on the account alone, each payment is
-- beside its account, and the join moves nothing.
SELECT count(*)
FROM payments p JOIN accounts a ON a.id = p.account_id;

-- Look at movement: A composite key is hashed as a
-- whole, so an account's payments are scattered.
-- Joining on a part of the key moves them.
SELECT count(*)
FROM payments_by_day p
JOIN accounts a ON a.id = p.account_id;
