// What a puzzle is made of, and its moves as buttons.

import { make, part, sentence } from "./dom.js";

/** @import {Details, Scene} from "./types.js" */

/** @param {string} digits */
const grouped = (digits) => BigInt(digits).toLocaleString("en-US");

/** @param {string} digits */
function roughly(digits) {
  if (digits.length <= 12) return [grouped(digits)];
  const [leading, carry] = Number(`${digits[0]}.${digits.slice(1, 9)}`)
    .toExponential(2)
    .split("e");
  return [`${leading} × 10`, make("sup", {}, String(digits.length - 1 + Number(carry)))];
}

/** @param {Details["positions"]} positions */
function count(positions) {
  if (typeof positions !== "string")
    return ["not proven; from ", ...roughly(positions.at_least), " to ", ...roughly(positions.at_most)];
  if (positions.length <= 12) return roughly(positions);
  return [
    ...roughly(positions),
    make("p", { className: "digits", tabIndex: 0 }, grouped(positions).replaceAll(",", ",\u200b")),
  ];
}

/**
 * @param {Scene} scene
 * @param {Details} details
 */
export function showDetails(scene, { pieces, stickers, orbits, positions, toy }) {
  const lines = orbits.map((orbit) => `${orbit.name} ${orbit.pieces} × ${orbit.orientations}`);
  const rows = Object.entries({
    Pieces: [`${pieces}, with ${stickers} stickers`],
    Orbits: [lines.join("\n")],
    Positions: count(positions),
  });
  part("details").replaceChildren(
    ...rows.flatMap(([title, value]) => [make("dt", {}, title), make("dd", {}, ...value)]),
  );
  const notes = toy ? [`The toy also ${toy}; only the turns that keep its shape are here.`] : [];
  part("notes").textContent = [...notes, ...scene.notes.map(sentence)].join("\n");
}

/**
 * @param {Scene} scene
 * @param {(word: string) => void} onMove
 */
export function showMoves({ moves, solid }, onMove) {
  const key = (/** @type {string} */ word) =>
    make("button", { type: "button", onclick: () => onMove(word) }, word);
  const widest = Math.max(6, ...moves.map((words) => words.join("").length + 2 * words.length));
  part("moves").style.setProperty("--move-width", `min(100%, ${widest + 1}ch)`);
  part("moves").replaceChildren(...moves.map((words) => make("div", {}, ...words.map(key))));
  part("layers").hidden = !solid;
}
