// GAP reads our files, and finds the sizes that we do.
import assert from "node:assert/strict";
import { test } from "node:test";

import { inGap, polytwist, save, sizes } from "./programs.js";
import { Random } from "./random.js";

function assertAgreed(puzzles, key, expression) {
  const theirs = inGap(puzzles.map((args) => polytwist(["--gap", ...args])), expression);
  assert.equal(theirs.length, puzzles.length);
  puzzles.forEach((args, index) => assert.equal(sizes(args)[key], theirs[index], args.join(" ")));
}

const assertOrders = (puzzles) => assertAgreed(puzzles, "group_order", "Size(Group(Gen))");

const ASSORTED = [
  ...["2x2x2", "3x3x3", "4x4x4", "skewb", "master skewb", "compy cube", "helicopter", "curvy copter", "dino"],
  ...["little chop", "mastermorphix", "pyraminx", "master pyraminx", "Jing pyraminx", "megaminx", "pentultimate"],
  ...["pyraminx crystal", "skewb diamond", "FTO", "Christopher's jewel", "octastar", "icosamate", "2x2x2 + dino"],
];

test("the group orders of whole puzzles", () => {
  const variants = [
    ["3x3x3", "--orientcenters", "--allmoves"],
    ["helicopter", "--optimize"],
    ["skewb", "--rotations", "--noorientation"],
    // Moves that do nothing, and names that are no GAP identifiers.
    ["4x4x4", "--noedges", "--nocenters"],
    ["4x4x4", "--moves", "2-3r,U'"],
    ["megaminx", "--moves", "R++,D++", "--noedges"],
  ];
  assertOrders([...ASSORTED.map((name) => [name]), ["triangle"], ...variants]);
});

test("the orders of 200 random subgroups", () => {
  const random = new Random(31415);
  const names = (puzzle) => JSON.parse(polytwist(["--json", "--allmoves", puzzle])).moves;
  const puzzles = ASSORTED.map((puzzle) => [puzzle, names(puzzle)]);
  const subgroup = () => {
    const [puzzle, moves] = random.pick(puzzles);
    const power = () => random.pick(moves) + random.pick(["", "", "'", "2"]);
    // The first move is a single step, so that something moves.
    const list = [random.pick(moves), ...Array.from({ length: random.pick([1, 2]) }, power)];
    return [puzzle, "--moves", list.join(","), ...random.some(["--orientcenters"], 0.2)];
  };
  assertOrders(Array.from({ length: 200 }, subgroup));
});

test("`ip` gives the number of patterns", () => {
  const puzzles = [["helicopter"], ["little chop"], ["FTO"], ["4x4x4", "--moves", "U,2R"], ["t v 0 v 1"]];
  assertAgreed(puzzles, "patterns", "Index(Group(Gen), Stabilizer(Group(Gen), ip, OnTuplesSets))");
});

test("GAP code in the names of a file stays text", () => {
  const code = 'A;Error("ran");B';
  const moves = [code, "a-b", "a_b", "a\\"].map((name, index) => `Move ${name}\n${code}\n${index % 2 ? "2 1 3" : "2 3 1"}\nEnd`);
  assertOrders([[save("code.tws", [`Name ${code}`, `Set ${code} 3 1`, ...moves].join("\n"))]]);
});
