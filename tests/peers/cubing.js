// cubing.js, which shares no code with polytwist.
import { KPuzzle } from "cubing/kpuzzle";
import { ExperimentalPGNotation, getPG3DNamedPuzzles, getPuzzleGeometryByDesc } from "cubing/puzzle-geometry";

/** Its named puzzles, as [name, description]. */
export const named = Object.entries(getPG3DNamedPuzzles());

const OPTIONS = {
  "--allmoves": { allMoves: true },
  "--outerblockmoves": { outerBlockMoves: true },
  "--vertexmoves": { vertexMoves: true },
  "--rotations": { addRotations: true },
  "--nocorners": { includeCornerOrbits: false },
  "--noedges": { includeEdgeOrbits: false },
  "--nocenters": { includeCenterOrbits: false },
  "--noorientation": { fixedOrientation: true },
  "--orientcenters": { orientCenters: true },
  "--optimize": { optimizeOrbits: true },
  "--fixcorner": { fixedPieceType: "v" },
  "--fixedge": { fixedPieceType: "e" },
  "--fixcenter": { fixedPieceType: "f" },
};

/** A puzzle with the options that these command-line flags stand for, and any others. */
export const geometry = (description, flags = [], others = {}) =>
  getPuzzleGeometryByDesc(description, Object.assign({ allMoves: false }, others, ...flags.map((flag) => OPTIONS[flag])));

/** A function that says whether an alg leaves each face of the puzzle in one colour. */
export function judge(description) {
  const puzzle = geometry(description, ["--allmoves", "--rotations"]);
  const kpuzzle = new KPuzzle(puzzle.getKPuzzleDefinition(true), {
    experimentalPGNotation: new ExperimentalPGNotation(puzzle, puzzle.getOrbitsDef(true)),
  });
  const stickers = puzzle.get3d().stickers.filter((sticker) => !sticker.isDup);
  const twists = Object.fromEntries(kpuzzle.definition.orbits.map((o) => [o.orbitName, o.numOrientations]));
  const homeFace = new Map(stickers.map((s) => [`${s.orbit} ${s.ord} ${s.ori}`, s.face]));
  return (alg) => {
    const effect = kpuzzle.algToTransformation(alg).transformationData;
    const shown = new Map();
    return stickers.every(({ orbit, ord, ori, face }) => {
      const { permutation, orientationDelta } = effect[orbit];
      const twist = (ori - orientationDelta[ord] + twists[orbit]) % twists[orbit];
      const colour = homeFace.get(`${orbit} ${permutation[ord]} ${twist}`);
      if (!shown.has(face)) shown.set(face, colour);
      return colour !== undefined && shown.get(face) === colour;
    });
  };
}
