// Operators stacked on one another, all keyed on the same few columns. Each relies on what the planner
// knows of where the rows below it are, so a false claim about that becomes a wrong answer.

const NAMES = ["a", "b", "c"];

export function towerTables(random) {
  const value = () => (random.chance(0.15) ? "NULL" : random.below(5));
  return random.list(3, 3, (index) => ({
    name: `t${index}`,
    columns: NAMES.map((name) => ({ name, type: random.pick(["int", "int", "bigint"]) })),
    rows: `VALUES ${random.list(6, 12, () => `(${NAMES.map(value)})`)}`,
  }));
}

/** A query whose columns are a, b and c. */
export function tower(random, height) {
  if (height === 0) return `SELECT * FROM t${random.below(3)}`;
  const name = () => random.pick(["a", "a", ...NAMES]);
  const names = () => [...new Set(random.list(1, 2, name))];
  const below = () => `(${tower(random, height - 1)})`;
  const beside = () => `(${tower(random, random.below(height))})`;
  const select = (...items) =>
    `SELECT ${NAMES.map((as, at) => `${items[at] ?? items[0]} AS ${as}`).join(", ")}`;
  const matches = (equals) => random.list(1, 3, () => `l.${name()} ${equals()} r.${name()}`).join(" AND ");
  const anyEquals = () => (random.chance(0.2) ? "IS NOT DISTINCT FROM" : "=");
  const ofEither = () =>
    random.pick([`l.${name()}`, `r.${name()}`, `r.${name()}`, `coalesce(l.${name()}, r.${name()})`]);

  const join = () => {
    const kind = random.pick(["INNER", "LEFT", "RIGHT", "FULL", "FULL"]);
    const on = random.chance(0.2)
      ? `USING (${names()})`
      : `ON ${matches(kind === "FULL" ? () => "=" : anyEquals)}`;
    return `${select(...NAMES.map(ofEither))} FROM ${below()} l ${kind} JOIN ${beside()} r ${on}`;
  };
  const group = () => {
    const keys = names().map((key) => `l.${key}`);
    const by = random.chance(0.2) ? `ROLLUP (${keys})` : keys;
    return `${select(...keys, "count(*)", `max(${name()})`)} FROM ${below()} l GROUP BY ${by}`;
  };
  return random.oneOf(
    join,
    join,
    join,
    join,
    group,
    () => `${select(name(), name(), `count(*) OVER (PARTITION BY ${names()})`)} FROM ${below()} l`,
    () =>
      `${below()} ${random.pick(["UNION ALL", "UNION ALL", "UNION", "EXCEPT ALL", "INTERSECT"])} ${beside()}`,
    () =>
      `SELECT * FROM ${below()} l WHERE ${random.pick(["", "NOT "])}EXISTS (SELECT FROM ${beside()} r WHERE ${matches(anyEquals)})`,
    () =>
      `SELECT * FROM ${below()} l WHERE ${name()} ${random.pick([`= ${name()}`, "= 1", "IS NULL", "IS NOT NULL"])}`,
  );
}
