/** The page for iframes: one example, described by the address's fragment. */

import { ATTRIBUTES } from "./attributes.ts";
import "./loader.ts";

function show(): void {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const lab = document.createElement("shard-lab");
  for (const name of ["sql", ...ATTRIBUTES]) {
    const value = fragment.get(name);
    if (value !== null) lab.setAttribute(name, value);
  }
  const setup = Object.assign(document.createElement("pre"), {
    hidden: true,
    textContent: fragment.get("setup"),
  });
  lab.append(setup);
  document.documentElement.style.colorScheme = fragment.get("theme") ?? "";
  document.body.replaceChildren(lab);
}

show();
addEventListener("hashchange", show);
