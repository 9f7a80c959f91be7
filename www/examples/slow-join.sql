-- A shop on four nodes. Each table is split into
-- shards by the hash of one column: its key.

CREATE TABLE customers (id int, name text, city text)
DISTRIBUTED BY (id);

CREATE TABLE orders (id int, customer_id int, total int)
DISTRIBUTED BY (id);

INSERT INTO customers
SELECT n, random_name(), random_city()
FROM generate_series(1, 40000) AS n;

INSERT INTO orders
SELECT n, random(1, 40000), random(5, 200)
FROM generate_series(1, 100000) AS n;

-- Look: To join an order to its customer, both must
-- be on the same node. Most of them are not.
SELECT c.name, c.city, sum(o.total) AS spent
FROM orders o
JOIN customers c ON c.id = o.customer_id
GROUP BY c.id, c.name, c.city
ORDER BY spent DESC, c.id LIMIT 5;
