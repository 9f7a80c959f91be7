// Loads a script into a new database of a real server, and lists what its catalog then has.

import { differences } from "./support.js";

/** Extensions that a plain server lacks. A schema is tried without them, and so is its export. */
function withoutMissingExtensions(sql) {
  return sql
    .replace(/^(CREATE|COMMENT ON) EXTENSION (IF NOT EXISTS )?(citus\w*|pg_partman|postgis)\b.*;$/gm, "")
    .replace(/public\.(geometry|geography)(\([^)]*\))?/g, "box");
}

let databases = 0;

/** Returns the new database's name. */
export function loadPostgres(server, sql) {
  const name = `loaded_${++databases}`;
  server.psql(`CREATE DATABASE ${name}`);
  server.psql(withoutMissingExtensions(sql), `--dbname=${name}`);
  return name;
}

/** Each statement that pg_dump writes for it, on one line. */
export function postgresCatalog(server, name) {
  const dump = server.client("pg_dump", ["--schema-only", name]).replace(/^(--|\\).*\n/gm, "");
  return dump.split(/;\n\n+/).map((statement) => statement.replace(/\s+/g, " ").trim());
}

export function postgresDifferences(server, one, other) {
  const [before, after] = [one, other].map((sql) => postgresCatalog(server, loadPostgres(server, sql)));
  return differences(before, after);
}

const MYSQL_CATALOG = `
  SELECT 'table', table_name, table_type, engine, row_format, table_collation, create_options, table_comment, auto_increment
    FROM information_schema.tables WHERE table_schema = database();
  SELECT 'column', table_name, ordinal_position, column_name, column_type, is_nullable, column_default, collation_name,
    extra, column_comment, generation_expression FROM information_schema.columns WHERE table_schema = database();
  SELECT 'index', table_name, index_name, seq_in_index, column_name, non_unique, collation, sub_part, index_type, index_comment,
    is_visible, expression FROM information_schema.statistics WHERE table_schema = database();
  SELECT 'reference', table_name, constraint_name, referenced_table_name, update_rule, delete_rule
    FROM information_schema.referential_constraints WHERE constraint_schema = database();
  SELECT 'key', table_name, constraint_name, column_name, referenced_column_name
    FROM information_schema.key_column_usage WHERE table_schema = database();
  SELECT 'check', constraint_name, check_clause FROM information_schema.check_constraints WHERE constraint_schema = database();
  SELECT 'partition', table_name, partition_name, partition_expression, partition_description
    FROM information_schema.partitions WHERE table_schema = database();
  SELECT 'view', table_name, security_type, replace(view_definition, concat('\`', database(), '\`.'), '')
    FROM information_schema.views WHERE table_schema = database();
  SELECT 'trigger', trigger_name, event_object_table, action_timing, event_manipulation, action_order, action_statement,
    sql_mode, collation_connection FROM information_schema.triggers WHERE trigger_schema = database();
  SELECT 'routine', routine_name, routine_type, routine_definition, sql_mode, collation_connection
    FROM information_schema.routines WHERE routine_schema = database();
  SELECT 'event', event_name, event_definition, sql_mode, time_zone FROM information_schema.events WHERE event_schema = database();`;

/** The catalog of the database that the script ends in. */
export function mysqlCatalog(server, sql) {
  const name = `loaded_${process.pid}_${++databases}`;
  const script = `CREATE DATABASE ${name}; USE ${name};\n${sql}\n${MYSQL_CATALOG}\nDROP DATABASE ${name};`;
  return server.batch(script, "--skip-column-names", "--default-character-set=utf8mb4").trim().split("\n");
}
