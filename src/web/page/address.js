// What the user has set, on the page and in its address.

import { find } from "./dom.js";

/** @import {Choice, Position, Subject} from "./types.js" */

export const boxes = { alg: find("alg", HTMLTextAreaElement), setup: find("setup", HTMLTextAreaElement) };
export const switches = [
  .../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll(".switches input")),
];

/** @param {string} name */
export const isOn = (name) => switches.some((box) => box.name === name && box.checked);

export class Settings {
  puzzle;
  /** The painted position from which the set-up starts, if any. */
  stickers = "";
  #opening;
  /** @type {string | null} */
  #lastGesture = null;

  /** @param {Choice} opening */
  constructor(opening) {
    this.puzzle = this.#opening = opening.puzzle;
    for (const box of switches.filter((box) => box.dataset.for))
      box.defaultChecked = opening.switches.includes(box.name);
  }

  /**
   * @param {"picture" | "actions"} purpose
   * @returns {Subject}
   */
  subject(purpose) {
    const used = switches.filter(
      ({ checked, dataset }) => checked && (dataset.for === "picture" || dataset.for === purpose),
    );
    return {
      choice: { puzzle: this.puzzle, switches: used.map((box) => box.name) },
      position: { stickers: this.stickers, setup: boxes.setup.value, alg: boxes.alg.value },
    };
  }

  /** @param {Partial<Position>} position What it leaves out is cleared. */
  setPosition({ stickers = "", setup = "", alg = "" }) {
    [this.stickers, boxes.setup.value, boxes.alg.value] = [stickers, setup, alg];
  }

  /** Takes everything from the address. The fragment is used, which no server limits or sees. */
  recall() {
    const fields = new URLSearchParams(location.hash.slice(1) || location.search);
    this.puzzle = fields.get("puzzle") ?? this.#opening;
    this.setPosition(Object.fromEntries(fields));
    for (const box of switches)
      box.checked = fields.has(box.name) ? fields.get(box.name) === "1" : box.defaultChecked;
    this.#lastGesture = null;
  }

  /** @param {string | null} gesture Changes in a row with the same one, such as typing, are one step for Back. */
  remember(gesture = null) {
    const texts = Object.entries({ puzzle: this.puzzle, ...this.subject("picture").position }).filter(
      ([, text]) => text,
    );
    const changed = switches.filter((box) => box.checked !== box.defaultChecked);
    const hash = `#${new URLSearchParams([...texts, ...changed.map((box) => [box.name, box.checked ? "1" : "0"])])}`;
    if (hash === location.hash) return;
    const method = gesture !== null && gesture === this.#lastGesture ? "replaceState" : "pushState";
    this.#lastGesture = gesture;
    try {
      history[method](null, "", hash);
    } catch {
      // Browsers limit how often the address may change, and how long it may be. The page works without it.
    }
  }
}
