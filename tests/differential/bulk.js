// Queries for the loops that only long columns reach: dictionaries, marks, ranked keys, packed sorts and running sums.

const column = (name, type, ...forms) => ({ name, type, forms });
const hash = (modulus) => `(i::bigint * i % 9973 * 7919 % ${modulus})`;

/** Each round takes one of a column's forms. The later ones lie at an edge, past which a quick loop must give way. */
const COLUMNS = [
  column("a", "int", "i", `${hash(900)} - 300`, `2147483647 - ${hash(50)}`, `-2147483648 + ${hash(50)}`),
  column(
    "b",
    "bigint",
    hash(40),
    `${hash(700)} - 300`,
    `${hash(9)} * 4294967296`,
    `2147483640 + ${hash(15)}`,
  ),
  column(
    "c",
    "text",
    `'key-' || ${hash(30)}`,
    `substr('aéb%c_d', 1 + ${hash(7)}::int)`,
    `'key-' || ${hash(3000)}`,
  ),
  column(
    "d",
    "numeric",
    `(${hash(500)} - 100) * 0.01`,
    `${hash(20)}::numeric`,
    `round(${hash(90)} / 8.0, i % 3)`,
    `(${hash(9)} - 4) * 70000000000000.001`,
  ),
  column("e", "date", `DATE '1999-12-01' + ${hash(500)}::int`, `DATE '0001-01-01' + ${hash(800)}::int - 400`),
];

export function bulkTables(random) {
  const value = ({ forms }) => {
    const form = random.chance(0.5) ? forms[0] : random.pick(forms);
    return random.chance(0.5) ? form : `CASE WHEN i % ${random.pick([3, 17, 900])} > 0 THEN ${form} END`;
  };
  return Object.entries({ long: 5000, short: 400 }).map(([name, rows]) => ({
    name,
    columns: COLUMNS,
    rows: `SELECT ${COLUMNS.map(value).join(", ")} FROM generate_series(1, ${rows}) i`,
  }));
}

const NUMBERS = ["0", "1", "7", "-1", "13", "0.5", "2.25", "2.255", "2147483647", "4294967296", "NULL"];
const TEXTS = ["'key-1'", "'key-17'", "'b%c_d'", "''", "NULL"];
const PATTERNS = [
  "'%y-1%'",
  "'%Y-2%'",
  "'%7%'",
  "'key-_'",
  "'%é%'",
  "'%y-%1%2'",
  "'%-1_%'",
  "'%1k%'",
  "'%b\\%%'",
];
const MOMENTS = ["DATE '2000-02-29'", "TIMESTAMP '2000-03-01 00:00:01'", "TIMESTAMP '-infinity'"];
const FIELDS = ["year", "quarter", "month", "day", "dow"];

function number(random, table) {
  const plain = () => `${table}.${random.pick(["a", "b", "d"])}`;
  return random.oneOf(
    plain,
    plain,
    () => `${plain()} % ${random.pick([1, 3, 8, 1000])}`,
    () => `${table}.${random.pick(["a", "b"])} / ${random.pick([1, 7, 64, 2147483647])}`,
    () =>
      `${table}.d ${random.pick(["+", "-", "*"])} ${random.pick([`${table}.d`, "1", "0.125", `${table}.b`])}`,
    () => `extract(${random.pick(FIELDS)} FROM ${table}.e)`,
    () => `extract(${random.pick(["hour", "minute", "day"])} FROM ${table}.e + INTERVAL '-97 minutes')`,
    () => `length(${table}.c)`,
    () => `${random.pick(["-", "abs"])}(${table}.${random.pick(["b", "d"])})`,
    () => `round(${table}.d, ${random.below(4)})`,
  );
}

/** Most quotients need two words, and some of their products more. */
function quotient(random, table) {
  const plain = () =>
    `(${table}.d / nullif(${random.pick([`${table}.d`, `${table}.a`, `${table}.b`, "3", "0.007"])}, 0))`;
  return random.oneOf(
    plain,
    () => `(${plain()} ${random.pick(["+", "-", "*"])} ${random.pick([plain(), `${table}.d`, "100"])})`,
    () => `(${plain()} / 7)`,
    () => `round(${plain()}, ${random.pick([0, 2, 17, 30])})`,
    () => `${plain()}::numeric(30, ${random.below(5)})`,
  );
}

function quotients(random) {
  const value = () => quotient(random, "x");
  const spread = `round(${random.pick(["stddev", "var_pop"])}(x.b % 1000 / 7::float8)::numeric, 5)`;
  return `SELECT x.b % 3, sum(${value()}), avg(${value()}), trim_scale(max(${value()})), ${spread},
    count(DISTINCT ${value()}) FROM long x WHERE ${value()} ${random.pick(["<", ">="])} ${random.pick([value(), "0.5"])} GROUP BY 1`;
}

function text(random, table) {
  return random.oneOf(
    () => `${table}.c`,
    () => `${table}.c`,
    () => `substring(${table}.c, ${random.below(6)}, 2)`,
    () => `split_part(${table}.c, ${random.pick(["'-'", "'y-1'", "'é'", "''"])}, ${random.pick([1, 2, -1])})`,
    () =>
      `replace(${table}.c || ${table}.b, ${random.pick(["'1'", "'11'", "'éb'"])}, ${random.pick(["''", "'xyz'"])})`,
    () => `coalesce(upper(right(${table}.c, 3)), 'none')`,
    () => `CASE WHEN ${condition(random, table, 0)} THEN 'yes' WHEN ${table}.b > 7 THEN 'no' END`,
  );
}

const longList = (random, edges, make) => [random.pick(edges), ...random.list(250, 270, make)].join();

function condition(random, table, depth) {
  const operator = random.pick(["=", "<>", "<", "<=", ">", ">="]);
  const not = random.maybe(0.3, () => "NOT ");
  const among = (items) => `${not}IN (${random.list(2, 10, () => random.pick(items)).join(", ")})`;
  if (depth > 0 && random.chance(0.7)) {
    const terms = random.list(2, 3, () => condition(random, table, depth - 1));
    return `${not}(${terms.join(random.pick([" AND ", " OR "]))})`;
  }
  return random.oneOf(
    () => `${number(random, table)} ${operator} ${random.pick(NUMBERS)}`,
    () => `${random.pick(NUMBERS)} ${operator} ${number(random, table)}`,
    () => `${number(random, table)} ${operator} ${number(random, table)}`,
    () => `${number(random, table)} ${among(NUMBERS)}`,
    () => `${table}.${random.pick(["a", "b"])} ${not}IN (${random.list(9, 12, () => random.below(60) - 20)})`,
    () => `${number(random, table)} ${not}IN (${longList(random, NUMBERS, () => random.below(900) / 4)})`,
    () =>
      `${table}.${random.pick(["a", "b"])} ${not}IN (${longList(random, ["7", "NULL", "2147483647"], () => random.below(900))})`,
    () => `${text(random, table)} ${not}IN (${longList(random, TEXTS, () => `'key-${random.below(900)}'`)})`,
    () => `${table}.c ${operator} ${random.pick(TEXTS)}`,
    () => `${text(random, table)} ${among(TEXTS)}`,
    () => `${table}.c ${not}${random.pick(["LIKE", "ILIKE"])} ${random.pick(PATTERNS)}`,
    () => `${table}.e ${operator} ${random.pick(MOMENTS)}`,
    () => `${table}.${random.pick(COLUMNS).name} IS ${not}NULL`,
  );
}

/** Decimals that are equal may differ in scale, and any of them may stand for the group. */
const key = (random) =>
  random.oneOf(
    () => `x.${random.pick(["a", "b", "c", "e"])}`,
    () => text(random, "x"),
    () => `extract(${random.pick(FIELDS)} FROM x.e)`,
    () => `date_trunc('month', x.e::timestamp)`,
    () => `(${condition(random, "x", 0)})`,
  );

const ordering = (random, expression) =>
  `${expression} ${random.pick(["ASC", "DESC"])} NULLS ${random.pick(["FIRST", "LAST"])}`;

/** An order in which only identical rows tie. */
const fullOrder = (random) =>
  [...random.list(0, 2, () => key(random)), "x.b", "x.e", "x.a", "x.c", "x.d", "x.d::text"]
    .map((expression) => ordering(random, expression))
    .join(", ");

function join(random) {
  const names = random.pick([["a"], ["b"], ["e"], ["c"], ["a", "b"], ["b", "c"], ["e", "d"]]);
  const equal = (name) => `x.${name} = y.${"ab".includes(name) ? random.pick(["a", "b"]) : name}`;
  const on = [...names.map(equal), ...random.list(0, 1, () => "x.d <> y.d")].join(" AND ");
  const [x, y] = random
    .pick([
      ["long", "short"],
      ["short", "long"],
    ])
    .map((table) => `(SELECT * FROM ${table} t WHERE ${condition(random, "t", 0)})`);
  const exists = `EXISTS (SELECT FROM ${y} y WHERE ${on})`;
  return random.oneOf(
    () =>
      `SELECT count(*), sum(x.d), sum(y.b), max(y.c) FROM ${x} x ${random.pick(["", "LEFT", "FULL"])} JOIN ${y} y ON ${on}`,
    () => `SELECT count(*), sum(x.b) FROM ${x} x WHERE ${random.maybe(0.5, () => "NOT")} ${exists}`,
    () => `SELECT count(*), sum(x.b) FROM ${x} x WHERE x.b = 7 OR ${exists}`,
  );
}

function window(random) {
  const frame = random.pick([
    "",
    "ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING",
    "ROWS BETWEEN 1 FOLLOWING AND 9 FOLLOWING",
  ]);
  const over = `OVER (PARTITION BY ${key(random)} ORDER BY ${fullOrder(random)} ${frame})`;
  return `SELECT sum(s), count(s), sum(n * r) FROM (SELECT sum(${number(random, "x")}) ${over} s,
    count(x.c) ${over} n, rank() ${over} r FROM long x) q`;
}

export function bulk(random) {
  const where = `WHERE ${condition(random, "x", random.below(3))}`;
  const totals = `count(*), sum(${number(random, "x")}), max(${number(random, "x")})`;
  const keys = random.list(1, 3, () => key(random));
  return random.oneOf(
    () => ({ sql: `SELECT ${totals} FROM long x ${where}` }),
    () => ({
      sql: `SELECT ${keys}, ${totals}, count(DISTINCT ${key(random)}) FROM long x ${where} GROUP BY ${keys.map((_, at) => at + 1)}`,
    }),
    () => ({ sql: join(random) }),
    () => ({ sql: window(random) }),
    () => ({ sql: quotients(random), exact: true }),
    () => ({
      sql: `SELECT x.* FROM long x ORDER BY ${fullOrder(random)} LIMIT ${random.pick([1, 10, 700])}`,
      ordered: true,
    }),
  );
}
