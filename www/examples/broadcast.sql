-- Many sales, and a short list of products that is
-- stored twice: once sharded, once on every node.

CREATE TABLE sales (id int, product_id int, units int)
DISTRIBUTED BY (id);

CREATE TABLE products (id int, aisle text)
DISTRIBUTED BY (id);

CREATE TABLE products_everywhere (id int, aisle text)
DISTRIBUTED REPLICATED;

INSERT INTO sales
SELECT n, random(1, 2000), random(1, 9)
FROM generate_series(1, 200000) AS n;

INSERT INTO products
SELECT n, random_choice('fruit', 'bread', 'tea', 'soap')
FROM generate_series(1, 2000) AS n;

INSERT INTO products_everywhere SELECT * FROM products;

-- Look at movement: Copying the few products to every
-- node is cheaper than moving the sales. But each
-- query has to do it again.
SELECT p.aisle, sum(s.units) AS units
FROM sales s JOIN products p ON p.id = s.product_id
GROUP BY p.aisle;

-- Look: A replicated table, also called a reference
-- table, is on every node already. The join is local.
SELECT p.aisle, sum(s.units) AS units
FROM sales s
JOIN products_everywhere p ON p.id = s.product_id
GROUP BY p.aisle;

-- Look: The price is paid by writes, which have to
-- reach every copy.
INSERT INTO products_everywhere VALUES (2001, 'tea');
