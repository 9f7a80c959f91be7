// Loads exports into real servers, with the placement taken out, and compares the catalogs with the originals'.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Server as MysqlServer } from "../mysql/server.js";
import { loadPostgres, mysqlCatalog, postgresCatalog, postgresDifferences } from "./catalogs.js";
import { PostgresServer } from "./postgres.js";
import { corpus, differences, fixture, needsCorpus, shardlab, withoutPlacement } from "./support.js";

const POSTGRES_DUMPS = [
  "dumps/ad-analytics-structure.sql",
  "dumps/gisia-structure.sql",
  "dumps/lago-structure.sql",
  "dumps/osm-structure.sql",
  "dumps/sakila-postgres.sql",
  "dumps/tpcc-ddl-postgres.sql",
];
const MYSQL_DUMPS = ["dumps/sakila-mysql.sql", "logs/wordpress-schema.sql"];

let postgres, mysql;
before(async () => ([postgres, mysql] = [new PostgresServer(), await MysqlServer.start()]));
after(() => Promise.all([postgres.stop(), mysql.stop()]));

function exported(target, schema, profile = "native") {
  const call = `export --to ${target} --profile ${profile} --format json -`;
  const { sql, notes } = JSON.parse(shardlab(".", call, schema));
  return { sql: withoutPlacement(sql), notes };
}

const countTables = (lines) =>
  lines.filter((line) => /^(CREATE (UNLOGGED )?TABLE|table\t\S+\tBASE)/.test(line)).length;

function assertWholeInPostgres(schema) {
  const { sql, notes } = exported("citus", schema);
  assert.deepEqual(notes, []);
  assert.deepEqual(postgresDifferences(postgres, schema, sql), []);
}

function assertWholeInMysql(schema, profiles) {
  const original = mysqlCatalog(mysql, schema);
  for (const profile of profiles) {
    const copy = mysqlCatalog(mysql, exported("polardbx", schema, profile).sql);
    assert.deepEqual(differences(original, copy), [], profile);
  }
}

test("a PostgreSQL schema comes out whole for Citus", () => assertWholeInPostgres(fixture("postgres.sql")));

test("so does what pg_dump writes of it, which attaches partitions and adds keys later", () => {
  const dump = postgres.client("pg_dump", ["--schema-only", loadPostgres(postgres, fixture("postgres.sql"))]);
  assertWholeInPostgres(dump);
});

test("for Greenplum it loses only the keys that its notes name", () => {
  const { sql, notes } = exported("greenplum", fixture("postgres.sql"));
  for (const line of postgresDifferences(postgres, fixture("postgres.sql"), sql).filter(
    (own) => own[0] === "-",
  )) {
    const [, name] =
      line.match(/(?:CONSTRAINT|UNIQUE INDEX|ATTACH PARTITION) (?:\w+\.)?(\w+)/) ?? assert.fail(line);
    assert.ok(notes.join().includes(name) || line.includes("events_"), line);
  }
});

test("a MySQL schema comes out whole for PolarDB-X", () =>
  assertWholeInMysql(fixture("mysql.sql"), ["native", "polardbx"]));

test("so does one that migrations have built, with the names, indexes and settings that MySQL gave it", () =>
  assertWholeInMysql(fixture("mysql-history.sql"), ["polardbx"]));

test("a PostgreSQL schema keeps its made-up names through renamings, and loses only what was dropped", () =>
  assertWholeInPostgres(fixture("postgres-history.sql")));

test("a dump's routines keep their sql_mode in any profile, less a word that MySQL 8 refuses", () => {
  const dump = (
    mode,
  ) => `CREATE TABLE \`t\` (a int, FOREIGN KEY by_a (a) REFERENCES t (b), b int UNIQUE) ENGINE=InnoDB;
    /*!50003 SET @saved_sql_mode = @@sql_mode */; /*!50003 SET sql_mode = '${mode}' */;
    /*!50003 CREATE*/ /*!50003 TRIGGER up BEFORE UPDATE ON \`t\` FOR EACH ROW SET NEW.a = 0 */;
    /*!50003 SET sql_mode = @saved_sql_mode */; CREATE PROCEDURE \`later\`() SELECT 1;`;
  assertWholeInMysql(dump("NO_ZERO_DATE"), ["native", "polardbx"]);
  const { sql, notes } = exported("polardbx", dump("NO_ZERO_DATE,NO_AUTO_CREATE_USER"), "polardbx");
  assert.deepEqual(differences(mysqlCatalog(mysql, dump("NO_ZERO_DATE")), mysqlCatalog(mysql, sql)), []);
  assert.match(notes.join(), /trigger up: its sql_mode is written without NO_AUTO_CREATE_USER/);
});

test("defaults, counters and names that the other family refuses are named", () => {
  const toPostgres = exported(
    "citus",
    "CREATE TABLE t (at datetime DEFAULT 0, day date DEFAULT '0000-00-00', n int DEFAULT '1.0') ENGINE=InnoDB;",
    "polardbx",
  );
  loadPostgres(postgres, toPostgres.sql);
  assert.equal(toPostgres.notes.filter((note) => note.includes("its default")).length, 3);
  const toMysql = exported(
    "polardbx",
    `CREATE SEQUENCE s; CREATE TABLE a (id text DEFAULT nextval('s'), n int CONSTRAINT sane CHECK (n > 0));
     CREATE TABLE b (n int CONSTRAINT sane CHECK (n > 0));`,
  );
  assert.equal(countTables(mysqlCatalog(mysql, toMysql.sql)), 2);
  assert.match(toMysql.notes.join(), /a\.id: AUTO_INCREMENT needs an integer.*called sane1/);
});

test("across families, an export loads and names each loss", () => {
  const toMysql = exported("polardbx", fixture("postgres.sql"));
  mysqlCatalog(
    mysql,
    toMysql.sql.replace("IF NOT EXISTS `billing`", "`billing`") +
      "SET FOREIGN_KEY_CHECKS = 0; DROP DATABASE billing;",
  );
  for (const lost of [
    "users_email_lower",
    "users_live_handle",
    "users_profile",
    "users_touch",
    "user_totals",
    "no_overlap",
    "citext",
    "PARTITION BY",
  ])
    assert.ok(toMysql.notes.join().includes(lost), lost);

  const toPostgres = exported("citus", fixture("mysql.sql"), "polardbx");
  loadPostgres(postgres, toPostgres.sql);
  for (const lost of [
    "ft_body",
    "ON UPDATE",
    "unsigned",
    "heed case",
    "posts_count",
    "recent_posts",
    "the author",
  ])
    assert.ok(toPostgres.notes.join().includes(lost), lost);
});

test("designs that MySQL has no direct words for load too", () => {
  const design = `CREATE TABLE a (org bigint, id bigserial, PRIMARY KEY (org, id)) DISTRIBUTED BY (org);
    CREATE TABLE b (at timestamptz) DISTRIBUTED BY RANGE (at) SPLIT AT ('2024-01-01');
    CREATE TABLE c (id int, doc jsonb) DISTRIBUTED BY (id); CREATE INDEX ON c USING gin (doc);`;
  assert.equal(countTables(mysqlCatalog(mysql, exported("polardbx", design).sql)), 3);
});

test("a named primary key and a view's collation come out whole", () => {
  const schema = `CREATE TABLE t (a int, PRIMARY KEY by_a (a)) ENGINE=InnoDB;
    /*!50001 SET collation_connection = utf8mb4_unicode_ci */; CREATE VIEW v AS SELECT 'x' AS x FROM t;`;
  assertWholeInMysql(schema, ["native", "polardbx"]);
});

test("defaults of TEXT that only MariaDB or a lax mode takes load into MySQL", () => {
  const schema = "CREATE TABLE t (a tinytext NOT NULL default '', b text DEFAULT '[]') ENGINE=InnoDB;";
  const catalog = mysqlCatalog(mysql, exported("polardbx", schema, "polardbx").sql);
  assert.match(catalog.join("\n"), /^column\tt\t2\tb\ttext\t.*\[\]/m);
});

for (const name of POSTGRES_DUMPS) {
  test(`${name} comes out whole, and loads into MySQL`, needsCorpus, () => {
    assertWholeInPostgres(corpus(name));
    const { sql } = exported("polardbx", corpus(name));
    assert.ok(countTables(mysqlCatalog(mysql, sql)) >= 9);
  });
}

for (const name of MYSQL_DUMPS) {
  test(`${name} comes out whole, and loads into PostgreSQL`, needsCorpus, () => {
    assertWholeInMysql(corpus(name), ["polardbx"]);
    const { sql } = exported("citus", corpus(name), "polardbx");
    assert.ok(countTables(postgresCatalog(postgres, loadPostgres(postgres, sql))) >= 12);
  });
}

test("Redshift's TPC-DS loses only its sort keys", needsCorpus, () => {
  const schema = corpus("dumps/tpcds-redshift-ddl.sql");
  const { sql, notes } = exported("greenplum", schema);
  const plain = schema.replace(/\b(distkey|sortkey) ?\([^)]*\)|\bdiststyle \w+/gi, "");
  for (const line of postgresDifferences(postgres, plain, sql))
    assert.match(line, /PRIMARY KEY|CREATE INDEX/);
  assert.ok(notes.some((note) => /sortkey/i.test(note)));
});

test("a view that groups by a primary key loads when Citus cannot have that key", () => {
  const design = `${fixture("shop.sql")} ALTER TABLE orders SET DISTRIBUTED BY (shop_id);`;
  const { sql, notes } = exported("citus", design);
  assert.match(sql, /GROUP BY o.id, o.number;/);
  assert.match(notes.join(), /order_totals/);
  loadPostgres(postgres, sql);
});
