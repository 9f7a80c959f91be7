-- The same rows under three rules: ranges of a hash,
-- a consistent hash ring, and the key modulo the
-- number of nodes.

CREATE TABLE by_hash (id int) DISTRIBUTED BY (id);
CREATE TABLE by_ring (id int) DISTRIBUTED BY RING (id);
CREATE TABLE by_modulo (id int)
DISTRIBUTED BY MODULO (id) SHARDS 4;

INSERT INTO by_hash SELECT generate_series(1, 60000);
INSERT INTO by_ring SELECT * FROM by_hash;
INSERT INTO by_modulo SELECT * FROM by_hash;

ALTER CLUSTER ADD NODE;

-- Look: The fifth node takes whole shards from the
-- others, and most rows stay where they are.
ALTER CLUSTER REBALANCE;

-- Look at movement: Modulo needs a fifth shard to use
-- the new node. That changes four remainders in five.
ALTER TABLE by_modulo SET SHARDS 5;
