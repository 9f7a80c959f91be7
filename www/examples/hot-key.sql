-- Both tables are spread evenly. But 60% of the
-- visits are by user 1, the guest account.

CREATE TABLE users (id int, city text)
DISTRIBUTED BY (id);

CREATE TABLE visits (id int, user_id int)
DISTRIBUTED BY (id);

INSERT INTO users
SELECT n, random_city()
FROM generate_series(1, 100000) AS n;

INSERT INTO visits
SELECT n, random_hot(0.6, 1, random(2, 100000))
FROM generate_series(1, 200000) AS n;

SET shardlab.join_strategy = 'repartition';
SET shardlab.skew_join = off;

-- Look at skew: Sending each visit to its user puts
-- all the guest's visits on one node, and the other
-- nodes wait for it.
SELECT count(*)
FROM visits v JOIN users u ON u.id = v.user_id;

SET shardlab.skew_join = on;

-- Look: Now the guest's visits stay where they are,
-- and the guest's one row is copied to them.
SELECT count(*)
FROM visits v JOIN users u ON u.id = v.user_id;
