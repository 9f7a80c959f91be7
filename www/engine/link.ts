/** What the engine's second part imports from its first. */

/** Exporting thousands of functions would slow every start, so they stand in a table, and go by their places in it. */
export function importsFrom(first: object): WebAssembly.Imports {
  const exported = { ...first } as WebAssembly.ModuleImports;
  const shared = exported.shared as WebAssembly.Table;
  for (let place = 0; place < shared.length; place++) exported[place] = shared.get(place) as () => unknown;
  return { first: exported };
}
