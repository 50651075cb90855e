// Our solutions solve their scrambles in cubing.js.
import assert from "node:assert/strict";
import { test } from "node:test";

import { judge, named } from "./cubing.js";
import { polytwist } from "./programs.js";
import { Random } from "./random.js";

/** Larger puzzles take seconds each, so only `--full` solves the named ones. */
const MOST_PIECES = 130;

const isQuick = (puzzle) => JSON.parse(polytwist(["--json", puzzle])).pieces <= MOST_PIECES;

function assertSolved(puzzle, description) {
  // Where all moves commute, no long sequence is free of cancelling moves.
  const { sequences } = JSON.parse(polytwist(["--json", "--canon", "--max-depth", "51", puzzle]));
  const length = sequences.findLastIndex((count) => count !== "0");
  const scramble = polytwist(["scramble", puzzle, "--length", String(length), "--seed", "1"]).trim();
  const solution = polytwist(["solve", puzzle, "--time", "0", scramble]).trim();
  assert.ok(judge(description)(`${scramble} ${solution}`), `${puzzle}: ${scramble} is not solved by ${solution}`);
}

test("the judge tells a scrambled puzzle from a rotated one", () => {
  assert.deepEqual(["R", "R U R' U'", "R L'"].map(judge("c f 0")), [false, false, true]);
});

for (const [name, description] of named.filter(([name]) => process.env.POLYTWIST_FULL || isQuick(name))) {
  test(name, () => assertSolved(name, description));
}

const random = new Random(271828);
for (let count = 0; count < 100; ) {
  const description = random.description(2);
  if (!isQuick(description)) continue;
  test(description, () => assertSolved(description, description));
  count += 1;
}
