"use strict";
// Building blocks. Whatever comes from the data goes in as a text node or an attribute's value, never as markup.
// Only tables and diagrams that the program has written, and escaped, are markup.

const data = JSON.parse(document.getElementById("data").textContent);
const { result, views, styles } = data;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = (id) => document.getElementById(id);

const known = (value) => Number.isFinite(value);
const fixed = (value, digits = 3) => (known(value) ? value.toFixed(digits).replace(/^-(?=0\.0*$)/, "") : "–");
const signed = (value) => (value >= 0.0005 ? "+" : "") + fixed(value);
const pairs = (xs, ys) => xs.map((x, i) => [x, ys[i]]);
const sentence = (words) => `${words[0].toUpperCase()}${words.slice(1)}.`;

function table(headings, rows) {
  const row = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, cell)),
    );
  return html(
    "table",
    {},
    html("thead", {}, row("th", headings)),
    html(
      "tbody",
      {},
      rows.map((cells) => row("td", cells)),
    ),
  );
}

const pen = ({ colour, dashes = "none", width = 1.5 }) => ({
  fill: "none",
  stroke: colour,
  "stroke-dasharray": dashes,
  "stroke-width": width,
});
const key = (style) =>
  svg("svg", { class: "key", viewBox: "0 0 26 10" }, svg("path", { d: "M0 5h26", ...pen({ width: 2, ...style }) }));

function extent(values) {
  const finite = values.filter(known);
  const low = finite.reduce((a, b) => Math.min(a, b), Infinity),
    high = finite.reduce((a, b) => Math.max(a, b), -Infinity);
  if (!(high > low)) return finite.length ? [low - 1, low + 1] : [0, 1];
  return [low, high];
}

function roundStep(span, count) {
  const power = 10 ** Math.floor(Math.log10(span / count));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= span / count);
}

/** Axes with a grid. What is drawn into it is clipped to them. */
class Plot {
  constructor({ x, y, xName, yName, width = 310, height = 150, step }) {
    const left = 54,
      top = 8;
    this.x = (value) => ((value - x[0]) / (x[1] - x[0])) * width;
    this.y = (value) => height - ((value - y[0]) / (y[1] - y[0])) * height;
    this.height = height;
    this.area = svg("svg", { width, height });
    const frame = svg("g", { transform: `translate(${left} ${top})` });
    const ticks = ([low, high], draw) => {
      const gap = step ?? roundStep(high - low, 5);
      for (let i = Math.ceil(low / gap - 1e-9); i <= high / gap + 1e-9; ++i)
        draw(i * gap, String(+(i * gap).toPrecision(8)));
    };
    const rule = (d, value) => svg("path", { d, stroke: value === 0 ? "#778" : "#e4e8ed" });
    ticks(x, (at, words) =>
      frame.append(
        rule(`M${this.x(at)} 0v${height}`, at),
        svg("text", { x: this.x(at), y: height + 14, "text-anchor": "middle" }, words),
      ),
    );
    ticks(y, (at, words) =>
      frame.append(
        rule(`M0 ${this.y(at)}h${width}`, at),
        svg("text", { x: -5, y: this.y(at) + 4, "text-anchor": "end" }, words),
      ),
    );
    frame.append(
      svg("text", { x: width / 2, y: height + 29, "text-anchor": "middle" }, xName),
      svg("text", { x: -height / 2, y: 10 - left, "text-anchor": "middle", transform: "rotate(-90)" }, yName),
      this.area,
    );
    this.node = svg(
      "svg",
      {
        viewBox: `0 0 ${left + width + 14} ${top + height + 34}`,
        role: "img",
        "aria-label": `${yName} over ${xName}`,
      },
      frame,
    );
  }

  add(tag, attributes, ...children) {
    return this.area.appendChild(svg(tag, attributes, ...children));
  }
  list(points) {
    return points
      .filter(([x, y]) => known(x) && known(y))
      .map(([x, y]) => `${this.x(x).toFixed(1)},${this.y(y).toFixed(1)}`)
      .join(" ");
  }
  line(points, style, attributes = {}) {
    return this.add("polyline", { points: this.list(points), ...pen(style), ...attributes });
  }
  dot([x, y], colour, radius, filled, title = "") {
    return this.add(
      "circle",
      { cx: this.x(x), cy: this.y(y), r: radius, stroke: colour, fill: filled ? colour : "#fff" },
      title && svg("title", {}, title),
    );
  }
  /** A vertical line. */
  mark(x, style) {
    return this.add("path", { d: `M0 0v${this.height}`, transform: `translate(${this.x(x)})`, ...pen(style) });
  }
}

/** Axes of equal scales that hold these points of minor and major strain. */
function limitPlot(points, unit) {
  const [left, right] = extent(points.map(([x]) => x)),
    [, top] = extent(points.map(([, y]) => y));
  const step = roundStep(Math.max(right - left, top), 11);
  const x = [Math.floor(left / step - 0.4) * step, Math.ceil(right / step + 0.6) * step],
    y = [0, Math.ceil(top / step + 0.4) * step];
  const scale = 520 / Math.max(x[1] - x[0], y[1]);
  return new Plot({
    x,
    y,
    step,
    width: scale * (x[1] - x[0]),
    height: scale * y[1],
    xName: `Minor ${unit}`,
    yName: `Major ${unit}`,
  });
}

function figureOf(title, plot, keys = []) {
  return html(
    "figure",
    {},
    html("figcaption", {}, title),
    plot.node,
    html(
      "div",
      { class: "keys" },
      keys.map(([words, style]) => html("span", {}, key(style), " ", words)),
    ),
  );
}

/** Nothing if there are no items. */
const list = (title, items) =>
  items.length > 0 && [
    html("h2", {}, title),
    html(
      "ul",
      {},
      items.map((item) => html("li", {}, item)),
    ),
  ];

const folded = (words, ...content) => html("details", {}, html("summary", {}, words), content);

function provenance() {
  const rows = (entries, prefix = "") =>
    Object.entries(entries).flatMap(([name, value]) =>
      value && typeof value === "object" ? rows(value, `${prefix}${name} `) : [[prefix + name, String(value)]],
    );
  fill(byId("provenance"), {}, [
    html("h2", {}, "Provenance"),
    table(
      ["Item", "Value"],
      [
        ...rows(result.provenance),
        ...result.specimens
          .filter(({ sha256 }) => sha256)
          .map(({ name, sha256 }) => [`SHA-256 of ${name}`, sha256]),
      ],
    ),
  ]);
}

function showFacts(facts) {
  byId("facts").replaceChildren();
  fill(
    byId("facts"),
    {},
    Object.entries(facts).map(
      ([name, value]) => value && html("div", {}, html("dt", {}, name), html("dd", {}, value)),
    ),
  );
}
