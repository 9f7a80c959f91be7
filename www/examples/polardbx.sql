-- Eight databases with two physical tables in each.

SET shardlab.profile = 'polardbx';
SET shardlab.nodes = 8;

CREATE TABLE `sbtest` (
  `id` int(11) NOT NULL AUTO_INCREMENT,
  `k` int(11) NOT NULL DEFAULT '0',
  `c` char(120) NOT NULL DEFAULT '',
  `pad` char(60) NOT NULL DEFAULT '',
  PRIMARY KEY (`id`)
) dbpartition by hash(`id`)
  tbpartition by hash(`id`) tbpartitions 2;

-- Look at pipeline: The key is in the statement, so
-- the plan goes straight to one physical table.
INSERT INTO sbtest(id) VALUES (100);

-- Look at pipeline: Only the value differs. The plan
-- comes from the cache, and the row goes elsewhere.
INSERT INTO sbtest(id) VALUES (7);

-- Look at pipeline: These rows have no key yet. They
-- draw ids from the sequence, and only then can they
-- be routed.
INSERT INTO sbtest(k) VALUES (101), (102);

-- Look: These are the physical tables behind sbtest.
SHOW TOPOLOGY FROM sbtest;
