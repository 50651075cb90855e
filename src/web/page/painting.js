// Entering a real puzzle's position by painting its stickers.

import { ask, coalesced, faultOf } from "./api.js";
import { button, find, make, part, showFault } from "./dom.js";

/** @import {Choice} from "./types.js" */
/** @import {Stage} from "./stage.js" */

const UNPAINTED = { colour: "#808080", ink: "#ffffff", sign: "" };

export class Painter {
  #stage;
  #box = find("stickers", HTMLTextAreaElement);
  /** @type {Choice | null} */
  #choice = null;
  #brush = "";

  /**
   * @param {Stage} stage
   * @param {(stickers: string | null) => void} onClose Gets the position, unless the user gave up.
   */
  constructor(stage, onClose) {
    this.#stage = stage;
    this.#box.oninput = () => this.#changed();
    button("use-paint").onclick = () => onClose(this.#letters().join(""));
    button("drop-paint").onclick = () => onClose(null);
  }

  get isOpen() {
    return this.#choice !== null;
  }

  /**
   * @param {Choice} choice
   * @param {string} facelets
   */
  open(choice, facelets) {
    const { scene } = this.#stage;
    if (!scene?.solid) return;
    const brushes = scene.solid.faces.map(({ letter, name }, index) => {
      const radio = make("input", {
        type: "radio",
        name: "brush",
        ariaLabel: `Colour of face ${name}`,
        checked: index === 0,
      });
      radio.onchange = () => (this.#brush = letter);
      const label = make("label", {}, letter, radio);
      Object.assign(label.style, { background: scene.paints[index].colour, color: scene.paints[index].ink });
      return label;
    });
    part("brushes").replaceChildren(...brushes);
    this.#brush = scene.solid.faces[0].letter;
    this.#box.value = facelets;
    this.#setOpen(choice);
    brushes[0].focus();
    this.#changed();
  }

  close() {
    const hasFocus = part("painter").contains(document.activeElement);
    this.#setOpen(null);
    if (hasFocus) button("paint").focus();
  }

  /** @param {number} point */
  paint(point) {
    const number = this.#stage.scene?.numbers[point];
    if (!number) return;
    const letters = this.#letters();
    letters[number - 1] = this.#brush;
    this.#box.value = Array.from(letters, (letter) => letter ?? "?").join("");
    this.#changed();
  }

  /** @param {Choice | null} choice */
  #setOpen(choice) {
    this.#choice = choice;
    part("painter").hidden = !choice;
    part("algs").hidden = part("player").inert = Boolean(choice);
    if (choice) part("position").hidden = true;
    if (choice) part("solved").textContent = "";
  }

  #letters() {
    return [...this.#box.value.toUpperCase().replace(/\s/g, "")];
  }

  #changed() {
    button("use-paint").disabled = true;
    this.#draw(null);
    this.#check();
  }

  /** @param {number | null} suspect The number of a sticker to mark. */
  #draw(suspect) {
    const { scene } = this.#stage;
    if (!scene?.solid) return;
    const paintOf = new Map(scene.solid.faces.map(({ letter }, index) => [letter, scene.paints[index]]));
    const letters = this.#letters();
    const paints = scene.numbers.map((number) => paintOf.get(letters[number - 1]) ?? UNPAINTED);
    const labels = suspect === null ? null : scene.numbers.map((number) => (number === suspect ? "!" : ""));
    this.#stage.show({ paints, labels, slabs: [], remaining: 0 });
  }

  #check = coalesced(async () => {
    const stickers = this.#letters().join("");
    if (!this.#choice) return;
    const fault = await ask("check", { choice: this.#choice, stickers }).catch(faultOf);
    if (!this.isOpen || stickers !== this.#letters().join("")) return;
    showFault(this.#box, fault && { message: fault.message });
    button("use-paint").disabled = fault !== null;
    if (fault?.place?.[1].length === 1) this.#draw((fault.offset ?? 0) + 1);
  });
}
