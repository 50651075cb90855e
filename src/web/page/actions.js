// The result of an action, to copy or download.

import { button, find, part } from "./dom.js";

/** @import {Result} from "./types.js" */

/** A text box slows down with more characters than this. Copy and Download still give all. */
const MOST_SHOWN = 200_000;

/**
 * @param {string} title
 * @param {string} puzzle
 * @param {Result} result
 */
export function showResult(title, puzzle, { text, extension }) {
  const [link, picture] = [find("download", HTMLAnchorElement), find("result-picture", HTMLImageElement)];
  const box = find("result-text", HTMLTextAreaElement);
  picture.hidden = extension !== "svg";
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(
    new Blob([text], { type: picture.hidden ? "text/plain" : "image/svg+xml" }),
  );
  link.download = `${puzzle.slice(0, 60).replace(/[^\w.-]+/g, "-")}.${extension}`;
  if (!picture.hidden) picture.src = link.href;
  box.value = text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN)}…` : text;
  part("result-title").textContent = title;
  const copy = button("copy");
  copy.textContent = "Copy";
  copy.onclick = () =>
    navigator.clipboard.writeText(text).then(
      () => (copy.textContent = "Copied"),
      () => box.select(),
    );
  find("result", HTMLDialogElement).showModal();
}
