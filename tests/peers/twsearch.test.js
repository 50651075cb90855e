// twsearch reads our ksolve and scramble files.
import assert from "node:assert/strict";
import { test } from "node:test";

import { polytwist, run, save, sizes } from "./programs.js";

const twsearch = process.env.POLYTWIST_TWSEARCH;
const options = { skip: !twsearch && "POLYTWIST_TWSEARCH is not set" };

test("it finds the same group orders", options, () => {
  const puzzles = [["3x3x3"], ["skewb"], ["pyraminx"], ["megaminx"], ["dino"], ["3x3x3", "--orientcenters"]];
  for (const args of [...puzzles, ["4x4x4"], ["FTO"], ["helicopter", "--optimize"], ["triangle"]]) {
    const file = save("puzzle.tws", polytwist(["--ksolve", ...args]));
    const printed = run(twsearch, ["--distinguishall", "--schreiersims", file]);
    // It counts in floating point.
    const theirs = Number([...printed.matchAll(/extends size to (\S+)/g)].at(-1)[1]);
    assert.ok(Math.abs(theirs / Number(sizes(args).group_order) - 1) < 1e-9, `${args.join(" ")}: ${theirs}`);
  }
});

test("it solves a position that we save for an optimized export", options, () => {
  const variant = ["3x3x3", "--moves", "U,R", "--optimize"];
  const [puzzle, position] = [save("small.tws", polytwist(["--ksolve", ...variant])), save("small.scr", "")];
  polytwist(["apply", ...variant, "R U2", "--save", position]);
  assert.match(run(twsearch, ["--nowrite", "-M", "16", puzzle, position]), /^ U2 R'$/m);
});

test("it solves a position that we save", options, () => {
  const [puzzle, position] = [save("cube.tws", polytwist(["--ksolve", "3x3x3"])), save("position.scr", "")];
  polytwist(["apply", "3x3x3", "R U2 F'", "--save", position]);
  assert.match(run(twsearch, ["--nowrite", "-M", "16", puzzle, position]), /^ F U2 R'$/m);
});
