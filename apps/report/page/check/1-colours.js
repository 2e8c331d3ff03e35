"use strict";
// The part's data, and the colour of each cell.

const data = JSON.parse(document.getElementById("data").textContent);
const [SAFE, MARGINAL, OVER, UNCHECKED] = [0, 1, 2, 3];
const NO_VALUE = -32768;

function unpacked(base64, Type) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Type(bytes.buffer);
}

/** A cell has four corners. A triangle repeats its last one, and a dot has only one. */
function meshOf(view) {
  const kinds = unpacked(view.kinds, Uint8Array);
  return {
    nodes: unpacked(view.nodes, Int16Array),
    corners: view.corners ? unpacked(view.corners, Int32Array) : new Int32Array(4 * kinds.length).map((_, i) => i >> 2),
    classes: kinds.map((kind) => kind & 3),
    zones: kinds.map((kind) => kind >> 2),
    margins: unpacked(view.margins, Int16Array),
    thinnings: unpacked(view.thinnings, Int16Array),
  };
}

const rgb = (colour) => parseInt(colour.slice(1), 16);

/** Steps of colour, each for the values up to its own bound. Values are in ten-thousandths. */
function inSteps(values, steps, figure) {
  const keys = steps.map(([bound, colour], i) => ({
    colour,
    words: i === 0 ? `${figure(bound)} or less` : bound === Infinity ? "more" : `up to ${figure(bound)}`,
  }));
  const keyOf = (cell) => (values[cell] === NO_VALUE ? keys.length : steps.findIndex(([bound]) => values[cell] <= 1e4 * bound));
  return { keys: [...keys, { ...data.kinds[UNCHECKED], words: "No strain" }], keyOf };
}

/** Each way of colouring gives its keys, and the key of each cell. */
const colourings = {
  Class: (mesh) => ({
    keys: data.kinds,
    keyOf: (cell) => mesh.classes[cell] || (mesh.zones[cell] ? UNCHECKED + mesh.zones[cell] : SAFE),
  }),
  Margin(mesh) {
    const near = data.marginal_below;
    const steps = [[-0.05, "#800010"], [0, "#d5001c"], [near, "#f0b000"], [near + 0.05, "#1d8a66"]];
    steps.push([near + 0.1, "#4cbb96"], [near + 0.2, "#9fdcc6"], [Infinity, "#dcf2ea"]);
    return inSteps(mesh.margins, steps, (value) => value.toFixed(3));
  },
  Thinning(mesh) {
    const steps = [[-0.05, "#5e3c99"], [-0.01, "#b2abd2"], [0.02, "#e4e6ea"], [0.05, "#fee8a8"], [0.1, "#fec95c"]];
    steps.push([0.15, "#fd9a3c"], [0.2, "#ef5a28"], [0.25, "#c7171e"], [Infinity, "#70001a"]);
    return inSteps(mesh.thinnings, steps, (value) => `${Math.round(100 * value)} %`);
  },
};
