// Our puzzles are those of cubing.js, apart from its known faults.
import assert from "node:assert/strict";
import { test } from "node:test";

import { geometry, named } from "./cubing.js";
import { inGap, polytwist, run, save, sizes } from "./programs.js";
import { Random } from "./random.js";

function assertSame(ours, theirs, what) {
  const files = [save("ours.tws", ours), save("theirs.tws", theirs)];
  assert.doesNotThrow(() => run("python3", ["-S", `${import.meta.dirname}/same_puzzle.py`, ...files]), what);
}

test("the comparison tells a move from its inverse", () => {
  const ours = polytwist(["--ksolve", "--moves", "U,R',F", "3x3x3"]).replace("Move R'", "Move R");
  assert.throws(() => assertSame(ours, polytwist(["--ksolve", "--moves", "U,R,F", "3x3x3"])), /counterpart/);
});

test("the 72 named puzzles, by name and by description", () => {
  assert.equal(named.length, 72);
  for (const [name, description] of named) {
    const theirs = geometry(description).writeksolve();
    const unnamed = (puzzle) => polytwist(["--ksolve", puzzle]).replace(/^Name .*/, "");
    for (const ours of new Set([name, description].map(unnamed))) assertSame(ours, theirs, name);
  }
});

const FLAGS = [
  ...["--allmoves", "--outerblockmoves", "--vertexmoves", "--rotations", "--optimize"],
  ...["--nocorners", "--noedges", "--nocenters", "--noorientation", "--orientcenters"],
];

/** Its ksolve file, with a tetrahedron's rotations under the names that its own parser takes for them. */
function theirKsolve(description, flags) {
  const names = /^t(?!.* e )/.test(description) ? { DRFv: "Rv", DFLv: "Lv", Lv: "BLv", Rv: "BRv" } : {};
  const text = geometry(description, flags).writeksolve();
  return text.replace(/^Move (.*)/gm, (_, name) => `Move ${names[name] ?? name}`);
}

/** Says whether the rotations in a ksolve file make a solid's group, as they must. */
function isRigid(ksolve) {
  const rotations = [...ksolve.matchAll(/^Move (.*v|[xyz]2?)$/gm)].map((match) => match[1]);
  return ["12", "24", "60"].includes(sizes([save("rigid.tws", ksolve), "--moves", rotations.join()]).group_order);
}

test("100 random descriptions with random options", () => {
  const random = new Random(20270104);
  const marked = ["--orientcenters", "--rotations"];
  for (let compared = 0; compared < 100; ) {
    const description = random.description(3);
    let flags = random.some(FLAGS, 0.2);
    // It turns a centre wrongly if the sticker has twice as many corners as the face.
    if (flags.includes("--orientcenters") && !isRigid(theirKsolve(description, marked))) {
      assert.ok(isRigid(polytwist(["--ksolve", ...marked, description])), description);
      flags = flags.filter((flag) => flag !== "--orientcenters");
    }
    const theirs = theirKsolve(description, flags);
    if (!theirs.includes("\nSet ")) continue;
    assertSame(polytwist(["--ksolve", ...flags, description]), theirs, `${flags.join(" ")} ${description}`);
    compared += 1;
  }
});

test("held pieces and omitted orbits give the same group orders", () => {
  // cubing.js holds the wrong piece on a tetrahedron, and no edge or centre of a big cube.
  const held = [
    ...["2x2x2", "3x3x3", "4x4x4", "skewb", "helicopter", "FTO", "pentultimate"].map((name) => [name, "--fixcorner"]),
    ...["3x3x3", "dino", "megaminx", "Christopher's jewel"].map((name) => [name, "--fixedge"]),
    ...["3x3x3", "skewb", "pentultimate", "little chop"].map((name) => [name, "--fixcenter"]),
  ];
  const omitted = [["3x3x3", "EDGES"], ["4x4x4", "CORNERS,CENTERS"], ["FTO", "C4RNER"], ["megaminx", "EDGES"]];
  const built = (name, flags, others) => geometry(new Map(named).get(name), flags, others).writegap();
  const theirs = [
    ...held.map(([name, flag]) => built(name, [flag])),
    ...omitted.map(([name, orbits]) => built(name, [], { excludeOrbits: orbits.split(",") })),
  ];
  const ours = [...held, ...omitted.map(([name, orbits]) => [name, "--omit", orbits])];
  const orders = inGap(theirs, "Size(Group(Gen))");
  ours.forEach((args, index) => assert.equal(sizes(args).group_order, orders[index], args.join(" ")));
});
