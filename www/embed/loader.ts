/** All that a page loads up front: `<shard-lab>`, which shows its code block until it comes into view. */

import { ATTRIBUTES } from "./attributes.ts";
import type { Example } from "./example.ts";
import { watchFences } from "./fences.ts";

const nearView = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting && target instanceof ShardLab) void target.awaken();
    }
  },
  { rootMargin: "100px" },
);

const block = new CSSStyleSheet();
block.replaceSync(`:host(:not([hidden])) { display: block; min-width: 0; margin-block: 1em }
  p { padding-left: 0.75em; border-left: 3px solid #c4382d }`);

export class ShardLab extends HTMLElement {
  static readonly observedAttributes = [...ATTRIBUTES, "sql"];

  /** The running example, once the element has come into view. */
  example?: Example;
  readonly #root = this.attachShadow({ mode: "open" });

  connectedCallback(): void {
    this.#root.adoptedStyleSheets = [block];
    this.#sleep();
    nearView.observe(this);
  }

  disconnectedCallback(): void {
    this.#sleep();
  }

  /** A framework may reuse the element for another page's example. */
  attributeChangedCallback(name: string): void {
    if (name === "theme") this.example?.requestUpdate();
    else if (this.example) this.connectedCallback();
  }

  async awaken(): Promise<void> {
    nearView.unobserve(this);
    try {
      const { Example } = await import("./example.ts");
      if (!this.isConnected || this.example) return;
      this.example = new Example(this);
      this.#root.replaceChildren(this.example);
    } catch (error) {
      console.error(error);
      // A browser remembers that a module failed to load, for as long as the page is open.
      const alert = Object.assign(document.createElement("p"), { role: "alert" });
      alert.append(
        "This example cannot run, because Shardlab's files could not be downloaded. Reload the page to try again.",
      );
      this.#root.replaceChildren(document.createElement("slot"), alert);
    }
  }

  /** Taking the example off the page releases its cluster. */
  #sleep(): void {
    nearView.unobserve(this);
    this.example = undefined;
    this.#root.replaceChildren(document.createElement("slot"));
  }
}

if (!customElements.get("shard-lab")) {
  customElements.define("shard-lab", ShardLab);
  watchFences();
}
