/** Turns the code blocks that MkDocs and mdBook make of marked fences into examples. */

import { ATTRIBUTES } from "./attributes.ts";

/** Also sees the blocks that client-side navigation brings. */
export function watchFences(): void {
  wrapFences();
  new MutationObserver(wrapFences).observe(document, { childList: true, subtree: true });
}

function wrapFences(): void {
  for (const marked of document.querySelectorAll(".shardlab:not(shard-lab *)")) {
    // The mark may be on the code, on its <pre> or on a highlighter's wrapper.
    const block = marked.closest("pre") ?? marked;
    const code = block.querySelector("code");
    if (!code || block.closest("shard-lab")) continue;

    const lab = document.createElement("shard-lab");
    for (const name of ATTRIBUTES) {
      const value = option(block, name) ?? option(code, name);
      if (value !== undefined) lab.setAttribute(name, value);
    }
    lab.setAttribute("sql", code.textContent);
    block.replaceWith(lab);
    lab.append(block);
    block.removeAttribute("hidden");
  }
}

/** MkDocs writes options as attributes, and mdBook as classes such as `view=plan`. */
function option(element: Element, name: string): string | undefined {
  const word = [...element.classList].find((word) => word.split("=")[0] === name);
  return element.getAttribute(`data-${name}`) ?? element.getAttribute(name) ?? word?.slice(name.length + 1);
}
