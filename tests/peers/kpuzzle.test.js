// Our KPuzzle JSON runs in cubing.js, and we read the JSON that it writes.
import assert from "node:assert/strict";
import { test } from "node:test";

import { KPuzzle } from "cubing/kpuzzle";

import { geometry } from "./cubing.js";
import { polytwist, save, sizes } from "./programs.js";

const PUZZLES = [
  ...[["3x3x3"], ["3x3x3", "--orientcenters"], ["5x5x5"], ["skewb"], ["pyraminx"], ["helicopter"], ["FTO"]],
  ...[["megaminx"], ["Eitan's star"], ["4x4x4", "--outerblockmoves"]],
];

for (const args of PUZZLES) {
  test(`an alg gives the same pattern on ${args.join(" ")}`, () => {
    const kpuzzle = new KPuzzle(JSON.parse(polytwist(["--kpuzzle", ...args])));
    const alg = polytwist(["scramble", ...args, "--length", "40", "--seed", "1"]).trim();
    const theirs = save("theirs.json", JSON.stringify(kpuzzle.defaultPattern().applyAlg(alg).patternData));
    const shown = (more) => JSON.parse(polytwist(["apply", "--json", ...args, ...more]));
    assert.equal(shown(["--state", theirs]).solved, false);
    assert.equal(shown(["--state", theirs, `(${alg})'`]).solved, true);
    assert.equal(String(kpuzzle.algToTransformation(alg).repetitionOrder()), shown([alg]).order);
  });
}

test("its own definitions have our group orders", () => {
  for (const description of ["c f 0.5 f 0", "d f 0.7", "o f 0", "t v 0 v 1 v 2"]) {
    const file = save("definition.json", JSON.stringify(geometry(description).getKPuzzleDefinition(true)));
    assert.equal(sizes([file]).group_order, sizes([description]).group_order, description);
  }
});
