-- Orders are sharded by buyer. Sellers want to
-- find their orders too.

CREATE TABLE orders (
  id int, buyer int, seller int, total int,
  PRIMARY KEY (buyer, id)
) DISTRIBUTED BY (buyer);

INSERT INTO orders
SELECT n, random(1, 5000), random(1, 10000), random(5, 200)
FROM generate_series(1, 50000) AS n;

-- Look: One seller's orders could be anywhere, so all
-- 32 shards are searched.
SELECT id, total FROM orders WHERE seller = 42;

-- Look: A global index is a second copy of some
-- columns, sharded by another key.
CREATE GLOBAL INDEX orders_by_seller
ON orders (seller) COVERING (total)
DISTRIBUTED BY (seller);

-- Look: The same query now reads one shard of the
-- index.
SELECT id, total FROM orders WHERE seller = 42;

-- Look at pipeline: In return, every new order is
-- written twice, in one transaction.
INSERT INTO orders VALUES (50001, 7, 42, 99);
