// Every puzzle that cubing.js defines: we read its definition and its patterns, and it replays our solutions.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Move } from "cubing/alg";
import { puzzles } from "cubing/puzzles";

import { polytwist, save, sizes } from "./programs.js";

/** Our name for each puzzle that we also build, and an alg that both programs read alike. */
const BUILT = {
  "2x2x2": ["2x2x2", "R U F' D2 L B"],
  "3x3x3": ["3x3x3", "R U F' D2 L B M x"],
  "4x4x4": ["4x4x4", "R 2U F' 2D2 2L B Rw y"],
  "5x5x5": ["5x5x5", "R 2U F' 3D 2L B 3Rw y"],
  "6x6x6": ["6x6x6", "R 2U 3F' 3D2 2L B 3Rw y"],
  "7x7x7": ["7x7x7", "R 2U 3F' 4D 2L B 3Rw y"],
  pyraminx: ["pyraminx", "R U L' b B r' u D"],
  master_tetraminx: ["master tetraminx", "R 2U L' 2B D 2R'"],
  skewb: ["skewb", "R U L' B F y D"],
  megaminx: ["megaminx", "R U2 F' BL DR D2' FL B y L"],
  gigaminx: ["gigaminx", "R 2U2 F' 2BL DR 3R D2' FL B"],
  fto: ["FTO", "R U F' BL D 2L BR' B"],
  baby_fto: ["skewb diamond", "R U F' BL D L BR' B"],
};

/** Published group orders of the puzzles whose definitions derive most of their moves. */
const ORDERS = { "2x2x2": 3674160n * 24n, redi_cube: 1571364748800n, clock: 12n ** 14n };

const shown = (args) => JSON.parse(polytwist(["apply", "--json", ...args]));

for (const [id, loader] of Object.entries(puzzles)) {
  test(`its ${id} and a pattern of it are solved`, async () => {
    const kpuzzle = await loader.kpuzzle();
    const { moves, derivedMoves = {} } = kpuzzle.definition;
    const file = save(`${id}.json`, JSON.stringify(kpuzzle.definition));
    if (id in ORDERS) assert.equal(sizes([file]).group_order, String(ORDERS[id]));

    const turns = Object.keys({ ...moves, ...derivedMoves }).filter(
      (name) => !/^[xyz]2?$|v$/.test(name) && derivedMoves[name] !== ".",
    );
    const start = [turns[0], turns.at(-1), turns[turns.length >> 1]].reduce(
      (pattern, name) => pattern.applyMove(new Move(name)),
      kpuzzle.defaultPattern(),
    );
    assert.ok(!start.isIdentical(kpuzzle.defaultPattern()));
    const state = save("state.json", JSON.stringify(start));
    const solution = polytwist(["solve", file, "--state", state, "--max-length", "3", "--memory", "64"]);
    assert.ok(start.applyAlg(solution.trim()).isIdentical(kpuzzle.defaultPattern()), solution);
  });
}

for (const [id, [name, alg]] of Object.entries(BUILT)) {
  test(`a pattern of its ${id} is the same position of our ${name}`, async () => {
    const solved = (await puzzles[id].kpuzzle()).defaultPattern();
    // A commutator of two faces leaves the centres as they were, so they do not tell whose pattern it is.
    for (const moves of [alg, "[R, U]"]) {
      const state = save("state.json", JSON.stringify(solved.applyAlg(moves).patternData));
      assert.equal(shown([name, "--state", state]).facelets, shown([name, moves]).facelets, moves);
    }
  });
}

test("a pattern that could be ours too is refused", async () => {
  const [alg, variant] = ["R U2 2F y BL'", ["megaminx", "--orientcenters"]];
  const pattern = (await puzzles.megaminx.kpuzzle()).defaultPattern().applyAlg(alg);
  const state = save("state.json", JSON.stringify(pattern.patternData));
  assert.throws(() => shown([...variant, "--state", state]), /could be either's/);
});
