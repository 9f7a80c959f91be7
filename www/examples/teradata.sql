-- 100,000 customers (顧客マスタ) and 2,000,000
-- shipments (出荷伝票) on 40 AMPs. The shipments are
-- stored under three primary indexes: customer code
-- (顧客コード), code and date (日付), and prefecture
-- (都道府県コード).

SET shardlab.profile = 'teradata';
SET shardlab.nodes = 40;

CREATE MULTISET TABLE 顧客マスタ (
  顧客コード INTEGER, 都道府県コード SMALLINT
) PRIMARY INDEX (顧客コード);

CREATE MULTISET TABLE 出荷伝票 (
  顧客コード INTEGER, 日付 DATE, 都道府県コード SMALLINT
) PRIMARY INDEX (顧客コード);

CREATE MULTISET TABLE 出荷伝票_複合 (
  顧客コード INTEGER, 日付 DATE, 都道府県コード SMALLINT
) PRIMARY INDEX (顧客コード, 日付);

CREATE MULTISET TABLE 出荷伝票_県別 (
  顧客コード INTEGER, 日付 DATE, 都道府県コード SMALLINT
) PRIMARY INDEX (都道府県コード);

INSERT INTO 顧客マスタ
SELECT n, random(1, 47)
FROM generate_series(1, 100000) AS n;

-- Half of the shipments go to Tokyo, prefecture 13.
INSERT INTO 出荷伝票
SELECT random(1, 100000),
  random(DATE '2025-01-01', DATE '2025-12-31'),
  random_hot(0.5, 13, random(1, 47))
FROM generate_series(1, 2000000);

INSERT INTO 出荷伝票_複合 SELECT * FROM 出荷伝票;
INSERT INTO 出荷伝票_県別 SELECT * FROM 出荷伝票;

-- Look: Both tables are indexed on the customer code,
-- so each AMP joins the rows that it has.
SELECT count(*) FROM 顧客マスタ c
JOIN 出荷伝票 t ON t.顧客コード = c.顧客コード;

-- Look at movement: With the date in the index, the
-- shipments must be redistributed before the join.
SELECT count(*) FROM 顧客マスタ c
JOIN 出荷伝票_複合 t ON t.顧客コード = c.顧客コード;

-- Look: This is how Teradata describes that plan.
EXPLAIN SELECT count(*) FROM 顧客マスタ c
JOIN 出荷伝票_複合 t ON t.顧客コード = c.顧客コード;

-- Look at skew: Indexed on the prefecture, Tokyo's AMP
-- holds half the table, and every scan waits for it.
SELECT 都道府県コード, count(*) AS 件数 FROM 出荷伝票_県別
GROUP BY 1 ORDER BY 2 DESC;
