/** Highlighting and completion for the SQL that the engine reads. */

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { sql, SQLDialect } from "@codemirror/lang-sql";
import type { Extension } from "@codemirror/state";
import type { TableOverview } from "../../engine/client.ts";

// The stock lists are so long that they mark everyday column names as keywords.
const dialect = SQLDialect.define({
  keywords:
    "add all alter analyze and any as asc auto_increment begin between broadcast by call cascade case cast " +
    "check cluster clustered collect column commit conflict constraint copy covering create cross " +
    "dbpartition default delete desc distinct distributed do drain drop duplicate else end except exists " +
    "explain false filter foreign from full global group hash having if ignore in index inner insert " +
    "intersect into is join key left like limit list modulo multiset natural node not null offset on or " +
    "order outer over partition partitions primary randomly range rebalance recursive references replace " +
    "replicated returning right ring rollback rollup sel select set shards show split statistics table " +
    "tbpartition tbpartitions then top trace true truncate union unique update using values view when " +
    "where with",
  types:
    "bigint bigserial boolean bytea char date datetime decimal double inet int integer interval json jsonb " +
    "numeric precision real serial smallint text time timestamp timestamptz uuid varchar",
  identifierQuotes: '"`',
  doubleDollarQuotedStrings: true,
  hashComments: true,
  caseInsensitiveIdentifiers: true,
});

const NAME = /[\p{L}\p{N}_]*/u;

function columnsOf(table: TableOverview): Completion[] {
  return table.columns.map((column) => ({
    label: column.name,
    apply: column.sql_name,
    detail: `${table.name} · ${column.type}`,
    boost: 1,
  }));
}

/** The library completes columns only after a table's name and a dot. */
function bareColumns(tables: readonly TableOverview[]) {
  const options = tables.flatMap(columnsOf);
  return (context: CompletionContext): CompletionResult | null => {
    const word = context.matchBefore(NAME);
    if (!word || (!word.text && !context.explicit) || /^\d/.test(word.text)) return null;
    const qualified = context.state.sliceDoc(word.from - 1, word.from) === ".";
    if (qualified || context.tokenBefore(["String", "LineComment", "BlockComment"])?.to === context.pos)
      return null;
    return { from: word.from, options, validFor: new RegExp(`^${NAME.source}$`, "u") };
  };
}

export function sqlLanguage(tables: readonly TableOverview[]): Extension {
  const schema = Object.fromEntries(
    tables.map((table) => [
      table.name,
      {
        self: { label: table.name, apply: table.sql_name, detail: "table", boost: 2 },
        children: columnsOf(table),
      },
    ]),
  );
  return [
    sql({ dialect, schema, upperCaseKeywords: true }),
    dialect.language.data.of({ autocomplete: bareColumns(tables) }),
  ];
}
