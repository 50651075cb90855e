// A slider for each cut.

import { make, part } from "./dom.js";

/** @import {Change, Cut} from "./types.js" */

/** How near a critical depth catches, as a part of the slider. An arrow key moves it by 0.01, and must get away. */
const REACH = { pointer: 0.016, key: 0.0051 };

export class Cuts {
  #onChange;
  /** What the rows on the page were made for. */
  #layout = "";
  /** @type {{slider: HTMLInputElement, output: HTMLOutputElement}[]} */
  #rows = [];

  /** @param {(change: Change) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    for (const add of part("add-cut").querySelectorAll("button"))
      add.onclick = () => onChange({ add: add.value });
  }

  /**
   * @param {Cut[]} cuts
   * @param {boolean} isSettled False while a slider is ahead of the puzzle, and must not be pulled back.
   */
  show(cuts, isSettled) {
    part("cutting").hidden = cuts.length === 0;
    // Rows are kept if they can be, since one may be in the user's hand.
    const layout = JSON.stringify(cuts.map(({ kind, high }) => [kind, high]));
    if (layout !== this.#layout) {
      [this.#layout, this.#rows] = [layout, []];
      part("cuts").replaceChildren(...cuts.map((cut, index) => this.#row(cut, index, cuts.length === 1)));
    }
    cuts.forEach(({ depth, critical }, index) => {
      const { slider, output } = this.#rows[index];
      const isCritical = critical.some((other) => Math.abs(other - depth) < 1e-9);
      if (isSettled) slider.valueAsNumber = depth;
      output.value = slider.ariaValueText = `${isCritical ? "critical " : ""}${depth.toFixed(3)}`;
      output.classList.toggle("critical", isCritical);
    });
  }

  /**
   * @param {Cut} cut
   * @param {number} index
   * @param {boolean} isOnly
   */
  #row({ kind, low, high, critical }, index, isOnly) {
    const name = `${kind} cut ${index + 1}`;
    const slider = make("input", {
      type: "range",
      min: `${low}`,
      max: `${high}`,
      step: "any",
      ariaLabel: `Depth of ${name}`,
    });
    let reach = REACH.pointer;
    slider.onpointerdown = () => (reach = REACH.pointer);
    slider.onkeydown = () => (reach = REACH.key);
    slider.oninput = () => this.#onChange({ move: { cut: index, depth: slider.valueAsNumber, reach } });
    const remove = make("button", { type: "button", ariaLabel: `Remove ${name}`, hidden: isOnly }, "×");
    remove.onclick = () => this.#onChange({ remove: index });
    const ticks = critical.map((depth) => {
      const tick = make("i", {});
      tick.style.left = `${(100 * (depth - low)) / (high - low)}%`;
      return tick;
    });
    const output = make("output", { className: "code", ariaLive: "off" });
    this.#rows.push({ slider, output });
    const title = make("span", {}, kind[0].toUpperCase() + kind.slice(1));
    return make(
      "div",
      { className: "cut" },
      title,
      output,
      remove,
      slider,
      make("div", { className: "ticks" }, ...ticks),
    );
  }
}
