// Vectors and polygons, in the plane or in space.

/** @import {Vector} from "./types.js" */

/** @type {(one: Vector, other: Vector) => number} */
export const dot = (one, other) => one.reduce((sum, length, axis) => sum + length * other[axis], 0);

/** @type {(one: Vector, other: Vector, times: number) => Vector} */
export const plus = (one, other, times) => one.map((length, axis) => length + other[axis] * times);

/** @type {(from: Vector, to: Vector) => Vector} */
const step = (from, to) => plus(to, from, -1);

/** @type {(one: Vector, other: Vector) => number} */
const cross = (one, other) => one[0] * other[1] - one[1] * other[0];

/** @type {(matrix: Vector[], vector: Vector) => Vector} */
export const times = (matrix, vector) => matrix.map((row) => dot(row, vector));

/** @type {(matrix: Vector[]) => Vector[]} */
export const transpose = (matrix) => matrix.map((_, column) => matrix.map((row) => row[column]));

/** @type {(second: Vector[], first: Vector[]) => Vector[]} */
export const after = (second, first) => second.map((row) => times(transpose(first), row));

/**
 * The matrix that turns counter-clockwise about a unit vector.
 * @param {Vector} axis
 * @param {number} angle
 */
export function rotation([x, y, z], angle) {
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
  const rest = 1 - cosine;
  return [
    [rest * x * x + cosine, rest * x * y - sine * z, rest * x * z + sine * y],
    [rest * x * y + sine * z, rest * y * y + cosine, rest * y * z - sine * x],
    [rest * x * z - sine * y, rest * y * z + sine * x, rest * z * z + cosine],
  ];
}

/** @param {Vector[]} corners */
export function middleOf(corners) {
  return corners[0].map((_, axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
}

/**
 * Where lettering goes in a polygon: its centroid, and roughly the radius of the room there.
 * @param {Vector[]} corners
 */
export function seatOf(corners) {
  const middle = middleOf(corners);
  let [moment, twiceArea, perimeter] = [middle.map(() => 0), 0, 0];
  corners.forEach((corner, index) => {
    const [from, to] = [step(middle, corner), step(middle, corners[(index + 1) % corners.length])];
    const area = Math.sqrt(Math.max(0, dot(from, from) * dot(to, to) - dot(from, to) ** 2));
    moment = plus(moment, plus(from, to, 1), area / 3);
    twiceArea += area;
    perimeter += Math.hypot(...step(from, to));
  });
  return { middle: plus(middle, moment, 1 / (twiceArea || 1)), room: twiceArea / (perimeter || 1) };
}

/**
 * A convex polygon drawn in by `gap`. With a `radius`, each corner is three places: before, at and after its curve.
 * @param {Vector[]} corners
 * @param {number} gap
 * @param {number} radius
 */
export function inset(corners, gap, radius) {
  return corners.flatMap((corner, index) => {
    const edges = [corners.length - 1, 1].map((offset) =>
      step(corner, corners[(index + offset) % corners.length]),
    );
    const lengths = edges.map((edge) => Math.hypot(...edge) || 1);
    const sine = Math.sqrt(Math.max(1e-4, 1 - (dot(edges[0], edges[1]) / lengths[0] / lengths[1]) ** 2));
    const inner = plus(plus(corner, edges[0], gap / sine / lengths[0]), edges[1], gap / sine / lengths[1]);
    if (radius === 0) return [inner];
    const [before, next] = edges.map((edge, side) =>
      plus(inner, edge, Math.min(radius / lengths[side], 0.25)),
    );
    return [before, inner, next];
  });
}

/**
 * Whether a polygon on the screen runs clockwise.
 * @param {Vector[]} corners
 */
export function isClockwise(corners) {
  return (
    corners.reduce((sum, corner, index) => sum + cross(corner, corners[(index + 1) % corners.length]), 0) > 0
  );
}

/**
 * Where a place in a polygon on the screen lies in the polygon that it shows, or null if it is outside.
 * @param {Vector} place
 * @param {Vector[]} shown
 * @param {Vector[]} original
 */
export function locate(place, shown, original) {
  for (let index = 2; index < shown.length; index++) {
    const [one, other, offset] = [shown[index - 1], shown[index], place].map((to) => step(shown[0], to));
    const [along, across] = [cross(offset, other), cross(one, offset)].map(
      (area) => area / cross(one, other),
    );
    if (along >= 0 && across >= 0 && along + across <= 1) {
      const [first, second] = [original[index - 1], original[index]].map((to) => step(original[0], to));
      return plus(plus(original[0], first, along), second, across);
    }
  }
  return null;
}

/**
 * The part of a convex polygon between two heights along a direction.
 * @param {Vector[]} corners
 * @param {Vector} direction
 * @param {number} low
 * @param {number} high
 */
export function clip(corners, direction, low, high) {
  return corners.flatMap((from, index) => {
    const to = corners[(index + 1) % corners.length];
    const [start, end] = [dot(direction, from), dot(direction, to)];
    const parts = [low, high]
      .map((height) => (height - start) / (end - start))
      .filter((part) => part > 0 && part < 1);
    const crossings = parts.sort((one, other) => one - other).map((part) => plus(from, step(from, to), part));
    return start >= low && start <= high ? [from, ...crossings] : crossings;
  });
}
