-- Eight shards, two on each node. Each shard
-- owns one range of hash values.

CREATE TABLE users (id int, name text)
DISTRIBUTED BY (id) SHARDS 8;

-- Look: Each row's key is hashed, and the hash picks
-- its shard. Click a shard to see what it holds, or
-- type a key to follow it.
INSERT INTO users VALUES
  (1, 'Ada'), (2, 'Bo'), (3, 'Chen'), (4, 'Dara'),
  (5, 'Eli'), (6, 'Femi'), (7, 'Gus'), (8, 'Hana'),
  (9, 'Ivo'), (10, 'Jun');

-- Look: A filter on the key can be hashed too, so
-- only one shard is asked.
SELECT * FROM users WHERE id = 7;

-- Look: A name says nothing about where its row is,
-- so every shard has to look.
SELECT * FROM users WHERE name = 'Gus';

-- Look: You can ask for the same answer in SQL.
-- Neighbouring ids end up far apart.
SELECT id, name, shard_of('users', id) AS shard
FROM users
ORDER BY id;
