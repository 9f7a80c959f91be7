/** A seeded source of choices, so that a seed names one case for good. */
export class Random {
  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x2545f491);
  }

  /** A whole number from 0 to `count` − 1. */
  below(count) {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % count;
  }

  chance(share) {
    return this.below(1000) < share * 1000;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** Calls one of `makers`. */
  oneOf(...makers) {
    return this.pick(makers)();
  }

  /** What `make` gives, for that share of calls; otherwise nothing. */
  maybe(share, make) {
    return this.chance(share) ? make() : "";
  }

  list(least, most, make) {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }
}
