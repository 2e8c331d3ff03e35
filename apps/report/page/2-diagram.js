// The forming limit diagram and its switches.

const evaluated = result.specimens.filter((specimen) => !specimen.error);
const counted = evaluated.filter((specimen) => !specimen.left_out);
const methodsWithLimits = Object.keys(result.curves).filter((method) => result.curves[method].length);
/** A history suits only a few. */
const shownMethods = Object.keys(result.curves).filter(
  (method) => styles[method].onHistory || method === result.default_method || evaluated.some(({ neck }) => neck),
);
const isMain = (method) => method === result.default_method || styles[method].main;

/** What `show` makes of the main methods, and folded away of the others. */
function mainFirst(methods, show) {
  const others = methods.filter((method) => !isMain(method));
  return [show(methods.filter(isMain)), others.length > 0 && folded("Other methods", show(others))];
}

const percent = (share) => `${+(100 * share).toPrecision(6)} %`;
const hasRepeats = Object.values(result.lower_curves).some((curve) => curve.length > 0);
const purple = "#6a3d9a";
const layers = [
  {
    name: "confidence",
    words: "95 % confidence of the mean",
    style: { colour: "#77777730", width: 10 },
    on: true,
    there: hasRepeats,
  },
  {
    name: "lower",
    words: `lower curve: ${percent(result.lower.share)} exceed it, with ${percent(result.lower.confidence)} confidence`,
    style: { colour: "#777", dashes: "7 3 1 3" },
    on: true,
    there: hasRepeats,
  },
  {
    name: "mid",
    words: "mid-surface",
    style: { colour: purple, dashes: "3 2" },
    on: true,
    there: Boolean(result.mid_surface_curves),
  },
  { name: "smooth", words: "smooth", style: { colour: purple, width: 2 }, on: true, there: Boolean(result.smooth_curves) },
  { name: "fractures", words: "× crack, no neck", on: true, there: result.fractures.length > 0 },
  { name: "steel", words: "Keeler and Brazier", style: { colour: "#bbb", width: 3 }, on: true, there: steelCurve.length > 0 },
  {
    name: "comparison",
    words: "compared curve",
    style: { colour: "#b8860b", width: 2.5, dashes: "6 3" },
    on: true,
    there: Boolean(result.comparison),
  },
  { name: "specimens", words: "single specimens", on: true, more: true },
  { name: "paths", words: "strain paths", style: { colour: "#c3cad4", width: 1 }, on: true, more: true },
  {
    name: "quantiles",
    words: "quantiles of paper",
    style: { colour: `${styles.paper.colour}40`, width: 10 },
    there: methodsWithLimits.includes("paper"),
    more: true,
  },
].filter((layer) => layer.there ?? true);

/** The one whose curve is in front, in the headline and in the table. */
const chosenMethod = () => byId("controls").elements.chosen.value;

function drawDiagram() {
  const form = byId("controls").elements;
  const shown = (name) => form[name]?.checked;
  const engineering = form.measure.value === "engineering",
    margin = form.margin.valueAsNumber || 0;
  const strain = (value) => (engineering ? 100 * Math.expm1(value) : value);
  const place = (limit, shift = 0) => [strain(limit.minor), strain(limit.major + shift)];
  const places = (curve, shift = () => 0) => curve.map((point) => place(point, shift(point)));
  const chosen = chosenMethod(),
    fractures = data.fractures[chosen];
  const methods = [...methodsWithLimits.filter((method) => method !== chosen && shown(`method-${method}`)), chosen];
  const necked = (method) => counted.filter((specimen) => specimen.methods[method].status === "necked");

  const everything = places([
    { minor: -0.1, major: 0.3 },
    { minor: 0.1, major: 0 },
    ...fractures,
    ...(result.comparison?.curve ?? []),
    ...methods.flatMap((method) => necked(method).map((specimen) => specimen.methods[method])),
  ]);
  const plot = limitPlot(everything, engineering ? "engineering strain, %" : "true strain");

  const main = result.curves[chosen],
    spread = main.filter((point) => known(point.confidence_95));
  const draw = {
    paths: (style) =>
      counted.forEach(({ strain_path: path }) =>
        plot.line(pairs(path.minor.map(strain), path.major.map(strain)), style),
      ),
    confidence: () =>
      plot.band(
        places(spread, (point) => -point.confidence_95),
        places(spread, (point) => point.confidence_95),
        styles[chosen].colour,
      ),
    quantiles: () =>
      [
        ["0.05", "0.95"],
        ["0.25", "0.75"],
      ].forEach((levels) =>
        plot.band(...levels.map((level) => places(result.paper_curves[`quantile_${level}`])), styles.paper.colour),
      ),
    lower: (style) =>
      plot.line(places(result.lower_curves[chosen]), { ...style, colour: styles[chosen].colour }, { class: "lower" }),
    mid: (style) => plot.line(places(result.mid_surface_curves[chosen] ?? []), style),
    smooth: (style) => plot.line(places(result.smooth_curves[chosen] ?? []), style),
    steel: (style) => plot.line(places(steelCurve), style),
    comparison: (style) => plot.line(places(result.comparison.curve), style, { class: "comparison" }),
  };
  for (const layer of [...layers].reverse()) if (shown(layer.name)) draw[layer.name]?.(layer.style);

  const name = (point, colour, below) => {
    const [at, height] = place(point);
    plot.add("text", { x: plot.x(at) + 8, y: plot.y(height) + (below ? 15 : -6), fill: colour }, point.geometry);
  };
  for (const method of methods) {
    const curve = result.curves[method],
      { colour } = styles[method],
      inFront = method === chosen;
    plot.line(places(curve), inFront ? { colour, width: 2.6 } : styles[method], { class: `curve ${method}` });
    for (const specimen of shown("specimens") && inFront ? necked(method) : [])
      plot.dot(place(specimen.methods[method]), colour, 2.6, false, specimen.name);
    curve.forEach((point, i) => {
      plot.dot(place(point), colour, inFront ? 3.6 : 1.8, true, `${point.geometry}, ${method}`);
      if (inFront) name(point, colour, curve[i + 1]?.major > point.major);
    });
  }
  if (margin > 0)
    plot.line(
      places(main, () => -margin),
      { ...styles[chosen], dashes: "2 3" },
      { class: "margin" },
    );
  for (const point of shown("fractures") ? fractures : []) {
    const [at, height] = place(point);
    plot.add("path", {
      d: `M${plot.x(at) - 5} ${plot.y(height) - 5}l10 10m0 -10l-10 10`,
      ...pen({ colour: "#222", width: 2 }),
    });
    name(point, "#222", true);
  }
  byId("diagram").replaceChildren(plot.node);
}

/** `changed` is called now, and whenever a switch moves. */
function setUpDiagram(changed) {
  const box = (name, on, style, words, title = "") =>
    html(
      "label",
      { title },
      html("input", { type: "checkbox", name, ...(on && { checked: "" }) }),
      style && key(style),
      words,
    );
  const group = (...items) => html("fieldset", {}, items);
  const methodBoxes = (methods) =>
    methods.map((method) => box(`method-${method}`, isMain(method), styles[method], method, styles[method].title));
  const layerBoxes = (more) =>
    layers.filter((layer) => Boolean(layer.more) === more).map(({ name, on, style, words }) => box(name, on, style, words));
  const choice = (name, options) => html("select", { name, "aria-label": name }, options.map((words) => html("option", {}, words)));
  const form = fill(byId("controls"), {}, [
    group(
      html("label", {}, key({}), choice("chosen", [...new Set([result.default_method, ...methodsWithLimits])])),
      methodBoxes(methodsWithLimits.filter(isMain)),
    ),
    group(layerBoxes(false)),
    folded(
      "Other methods and views",
      group(methodBoxes(methodsWithLimits.filter((method) => !isMain(method)))),
      group(layerBoxes(true)),
      group(
        html("label", {}, "Strain", choice("measure", ["true", "engineering"])),
        html(
          "label",
          {},
          "Safety margin in true major strain",
          html("input", { type: "number", name: "margin", value: 0, min: 0, max: 0.5, step: 0.01 }),
        ),
      ),
    ),
  ]);
  const update = () => {
    for (const method of methodsWithLimits)
      form.elements[`method-${method}`].parentNode.style.display = method === chosenMethod() ? "none" : "";
    form.querySelector(".key").replaceWith(key({ colour: styles[chosenMethod()].colour, width: 3 }));
    drawDiagram();
    changed();
  };
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  update();
}
