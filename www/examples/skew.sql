-- The same events under three keys. A few of the
-- 500 tenants produce most of them.

CREATE TABLE by_id (id int, tenant int, plan text)
DISTRIBUTED BY (id);

CREATE TABLE by_tenant (id int, tenant int, plan text)
DISTRIBUTED BY (tenant);

CREATE TABLE by_plan (id int, tenant int, plan text)
DISTRIBUTED BY (plan);

-- Look at skew: Every id is different, so the hash
-- spreads the rows evenly.
INSERT INTO by_id
SELECT n, random_zipf(500, 1.5),
  random_choice('free', 'team', 'business')
FROM generate_series(1, 100000) AS n;

-- Look at skew: All of a tenant's rows share a shard,
-- however many they are. Add nodes: the biggest
-- tenant's stays as full.
INSERT INTO by_tenant SELECT * FROM by_id;

-- Look at skew: Three values can fill at most three
-- shards. Try another column in the Skew tab.
INSERT INTO by_plan SELECT * FROM by_id;

-- Look: The skew factor is 0 when all nodes hold as
-- much, and nears 100 when one holds everything.
SELECT table_name, max_node_rows, avg_node_rows,
  round(skew_factor) AS skew
FROM shardlab_skew ORDER BY skew;
