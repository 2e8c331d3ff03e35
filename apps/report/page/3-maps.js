// One specimen's fields, a stage at a time. They come as one grey PNG with a row of tiles per stage; 0 is "no value".

const palette = [
  [35, 25, 80],
  [50, 85, 140],
  [35, 145, 140],
  [110, 200, 95],
  [250, 235, 60],
];
const colours = Array.from({ length: 256 }, (_, level) => {
  if (level === 0) return [232, 232, 232, 255];
  const at = ((level - 1) / 254) * (palette.length - 1),
    below = Math.min(Math.floor(at), palette.length - 2);
  return [...palette[below].map((value, i) => value + (at - below) * (palette[below + 1][i] - value)), 255];
});

/** A map of `width` by `height` nodes with its colour bar. `overlay` is drawn over it, in nodes. */
class FieldMap {
  constructor(name, { width, height }, ...marks) {
    this.canvas = html("canvas", { width, height });
    this.overlay = svg("svg", { viewBox: `0 0 ${width} ${height}` }, marks);
    this.ends = html("div", { class: "ends" });
    this.node = html(
      "figure",
      {},
      html("figcaption", {}, name),
      html("div", { class: "map" }, this.canvas, this.overlay),
      html("div", {
        class: "bar",
        style: `background: linear-gradient(to right, ${palette.map((colour) => `rgb(${colour})`)})`,
      }),
      this.ends,
    );
  }

  scale(low, high, digits = 2) {
    this.ends.replaceChildren(
      ...[low, (low + high) / 2, high].map((value) => html("span", {}, fixed(value, digits))),
    );
  }

  /** Shows one tile of an atlas, and returns its levels. `shade` may map them to another scale. */
  paint(atlas, column, row, shade = (level) => level) {
    const { width, height } = this.canvas,
      context = this.canvas.getContext("2d", { willReadFrequently: true });
    context.drawImage(atlas, column * width, row * height, width, height, 0, 0, width, height);
    const pixels = context.getImageData(0, 0, width, height);
    const levels = pixels.data.filter((_, at) => at % 4 === 0);
    levels.forEach((level, pixel) => pixels.data.set(colours[level && shade(level)], 4 * pixel));
    context.putImageData(pixels, 0, 0);
    return levels;
  }
}

function scaleBar({ width, height, pitch_mm: pitch }) {
  const mm = roundStep(width * pitch, 5),
    unit = Math.max(width, height) / 100;
  const node = svg("path", {
    d: `M${3 * unit} ${height - 3 * unit}h${mm / pitch}`,
    ...pen({ colour: "#ff285a", width: unit }),
  });
  return { mm, unit, node };
}

/** Gives the figures, and a function that shows one of `view.stages` in them. */
function fieldMaps(view) {
  const bar = scaleBar(view);
  const maps = view.layers.map(({ name, top }) => {
    const ring = svg("circle", {
      cx: view.core[0],
      cy: view.core[1],
      r: 2 / view.pitch_mm,
      ...pen({ colour: "#ff285a", width: 0.5 * bar.unit }),
    });
    const map = new FieldMap(name, view, ring, bar.node.cloneNode());
    map.scale(0, top);
    return map;
  });
  const atlas = html("img", { src: view.image });
  const ready = atlas.decode();
  const show = async (index) => {
    await ready;
    maps.forEach((map, layer) => map.paint(atlas, layer, index));
  };
  const note = html(
    "p",
    { class: "soft" },
    `On the undeformed sheet. The ring marks the core; the red bar is ${bar.mm} mm long. In the charts below, a pink line marks the stage that is shown.`,
  );
  const figures = maps.map((map) => map.node);
  return { nodes: [html("div", { class: "maps" }, figures), note], show };
}
