// Seeded choices, the same on every run.

export class Random {
  constructor(seed) {
    this.state = seed;
  }

  /** From 0 up to 1, by the Lehmer generator. */
  fraction() {
    this.state = (this.state * 48271) % 2147483647;
    return this.state / 2147483647;
  }

  pick(items) {
    return items[Math.floor(this.fraction() * items.length)];
  }

  /** Each item with some chance. */
  some(items, chance) {
    return items.filter(() => this.fraction() < chance);
  }

  /** A solid with up to `most` cuts. Depths have two decimals, which both programs take as typed. */
  description(most) {
    const solid = this.pick(Object.keys(REACH));
    const cut = () => {
      const kind = this.pick(["f", "v", "e"]);
      const low = solid === "t" ? { f: -2.9, v: -0.9, e: 0 }[kind] : 0;
      const depth = this.fraction() < 0.1 ? 0 : low + this.fraction() * (REACH[solid][kind] - low);
      return `${kind} ${Number(depth.toFixed(2))}`;
    };
    return [solid, ...Array.from({ length: 1 + Math.floor(this.fraction() * most) }, cut)].join(" ");
  }
}

/** A little less than the depth at which a cut leaves the solid. */
const REACH = {
  t: { f: 0.95, e: 1.7, v: 2.9 },
  c: { f: 0.95, e: 1.38, v: 1.7 },
  o: { f: 0.95, e: 1.2, v: 1.7 },
  d: { f: 0.95, e: 1.15, v: 1.22 },
  i: { f: 0.95, e: 1.05, v: 1.22 },
};
