// Joins the parts of the page: each thing that the user does changes the settings, and the rest follows from them.

import { showResult } from "./actions.js";
import { Settings, boxes, isOn, switches } from "./address.js";
import { Refusal, ask, coalesced, faultOf, whileBusy } from "./api.js";
import { Cuts } from "./cuts.js";
import { showDetails, showMoves } from "./details.js";
import { button, find, make, notify, part, sentence, showFault } from "./dom.js";
import { dropJob, runJob } from "./jobs.js";
import { Painter } from "./painting.js";
import { Player } from "./player.js";
import { watchPointer } from "./pointer.js";
import { Stage } from "./stage.js";

/** @import {Change, Choice, Position, Scene} from "./types.js" */

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  notify(event.reason.message);
});

const opening = await ask("opening");
const names = find("names", HTMLSelectElement);
const description = find("description", HTMLInputElement);
const settings = new Settings(opening.choice);
const stage = new Stage();
const player = new Player(stage);
const painter = new Painter(stage, (stickers) => (stickers === null ? changed() : startFrom({ stickers })));
const cuts = new Cuts((change) => {
  const last = changes.at(-1);
  if (last && "move" in last && "move" in change && last.move.cut === change.move.cut) changes.pop();
  changes.push(change);
  changed();
});

/** @type {Choice} The puzzle that is on the stage. It stays there while the description is wrong. */
let shown = opening.choice;
/** @type {Change[]} Changes of cuts, and moves made by hand, that the engine has yet to hear of. */
const changes = [];
/** @type {string[]} */
const moves = [];

const refresh = coalesced(async () => {
  const change = changes.shift();
  if (change) {
    settings.puzzle = await ask("recut", { choice: shown, change });
    settings.stickers = "";
    settings.remember("move" in change ? `cut ${change.move.cut}` : null);
  }
  const { choice, position } = settings.subject("picture");
  const isNew = !stage.scene || JSON.stringify(choice) !== JSON.stringify(shown);
  const scene = isNew ? await ask("scene", { choice }).catch(faultOf) : stage.scene;
  const isRefused = !scene || "message" in scene;
  showFault(description, isRefused ? scene : null);
  if (isRefused && !stage.scene) {
    // An address that names no puzzle still gets one to look at.
    description.value = choice.puzzle;
    showScene(await ask("scene", { choice: shown }), shown);
  }

  const append = moves.shift();
  const subject = { choice: isRefused ? shown : choice, position };
  const frame = await ask("frame", { ...subject, append });
  if (isNew && !isRefused) showScene(scene, choice);
  if (!isRefused) showName(scene);
  if (frame.alg !== null && boxes.alg.value === position.alg) {
    boxes.alg.value = position.alg = frame.alg;
    boxes.alg.scrollTop = boxes.alg.scrollHeight;
    settings.remember();
  }
  for (const [field, box] of Object.entries(boxes)) {
    showFault(box, frame.fault?.field === field ? frame.fault : null);
    part(`${field}-notes`).textContent = (frame.notes[field] ?? []).map(sentence).join("\n");
  }
  if (frame.fault?.field === "stickers") notify(frame.fault.message);
  part("painted").hidden = position.stickers === "";
  stage.arrange({ isSolid: isOn("3d"), showsNumbers: isOn("numbers") });
  cuts.show(stage.scene?.cuts ?? [], changes.length === 0);
  player.load(subject, frame, frame.alg !== null);
  if (changes.length > 0 || moves.length > 0) refresh();
});

/** Counting can take longer than drawing, so the picture does not wait for it. */
const refreshDetails = coalesced(async () => {
  const { scene } = stage;
  const details = await ask("details", { choice: shown });
  if (scene) showDetails(scene, details);
});

/**
 * @param {Scene} scene
 * @param {Choice} choice
 */
function showScene(scene, choice) {
  shown = choice;
  stage.load(scene);
  showMoves(scene, makeMove);
  for (const box of switches) box.disabled = "cuts" in box.dataset && !scene.solid;
  button("paint").disabled = !scene.solid;
  refreshDetails();
}

/** @param {Scene} scene */
function showName(scene) {
  document.title = `${scene.name} · polytwist`;
  names.value = scene.name;
  if (names.selectedIndex < 0) names.selectedIndex = 0;
  if (document.activeElement !== description || description.value !== settings.puzzle) {
    description.value = scene.description ?? "";
  }
}

function changed() {
  dropJob();
  painter.close();
  player.stop();
  return refresh();
}

/** @param {string | null} gesture */
function edited(gesture = null) {
  settings.remember(gesture);
  return changed();
}

/** @param {Partial<Position>} position */
function startFrom(position) {
  settings.setPosition(position);
  return edited();
}

/** @param {string} word */
function makeMove(word) {
  moves.push(word);
  changed();
}

const seed = () =>
  crypto.getRandomValues(new Uint32Array(2)).reduce((high, low) => (high % 2 ** 21) * 2 ** 32 + low);

async function scramble() {
  const result = await runJob("Scrambling", "action", {
    ...settings.subject("picture"),
    action: { name: "scramble", seed: seed() },
  });
  if (result) await startFrom({ setup: result.text });
}

/** @param {boolean} optimal */
async function solve(optimal) {
  await changed();
  const start = player.frame?.length ?? 0;
  const found = await runJob("Solving", "solve", { ...settings.subject("picture"), optimal });
  if (found?.length === 0) notify("It is solved already.");
  if (!found?.length) return;
  const comment = `// ${found.optimal ? "a shortest solution" : "a solution"}, ${found.length} move${found.length > 1 ? "s" : ""}`;
  boxes.alg.value = `${boxes.alg.value.trimEnd()}\n${comment}\n${found.solution}`.trimStart();
  await edited();
  await player.play(start);
}

const listed = new Set([...opening.names, opening.choice.puzzle]);
names.append(
  make("option", { value: "", disabled: true }, "described"),
  ...[...listed].map((name) => make("option", { value: name }, name)),
);
names.onchange = () => {
  settings.puzzle = names.value;
  startFrom({});
};
description.oninput = () => {
  [settings.puzzle, settings.stickers] = [description.value, ""];
  edited("description");
};
for (const [field, box] of Object.entries(boxes)) box.oninput = () => edited(field);
for (const box of switches)
  box.onchange = () => (box.dataset.for === "actions" ? settings.remember() : edited());

watchPointer(stage, (point, word) => (painter.isOpen ? painter.paint(point) : word && makeMove(word)));
button("scramble").onclick = () => whileBusy(scramble());
button("reset").onclick = () => startFrom({});
button("solve").onclick = () => whileBusy(solve(false));
button("solve-optimal").onclick = () => whileBusy(solve(true));
button("paint").onclick = () =>
  whileBusy(changed().then(() => painter.open(shown, player.frame?.facelets ?? "")));
button("help").onclick = () => find("manual", HTMLDialogElement).showModal();
button("dismiss").onclick = () => notify(null);
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector("[data-close]")?.addEventListener("click", () => dialog.close());
}
for (const key of part("actions").querySelectorAll("button")) {
  key.onclick = async () => {
    const action = { name: key.value, solid: isOn("3d"), labels: isOn("numbers"), seed: seed() };
    const result = await runJob(key.innerText, "action", { ...settings.subject("actions"), action });
    if (result) showResult(key.innerText, stage.scene?.name ?? "", result);
  };
}
addEventListener("keydown", (event) => {
  const isFree =
    event.target instanceof Element && !event.target.closest("textarea, select, #description, dialog");
  if (!isFree || event.ctrlKey || event.metaKey || event.altKey || painter.isOpen) return;
  // Space is a focused button's or checkbox's own key.
  const takesSpace = event.target.matches("button, [type=checkbox]");
  const id = { " ": takesSpace ? "" : "play", ",": "back", ".": "step", "?": "help" }[event.key];
  if (!id) return;
  event.preventDefault();
  button(id).click();
});
addEventListener("popstate", () => {
  settings.recall();
  changed();
});

settings.recall();
await refresh();
