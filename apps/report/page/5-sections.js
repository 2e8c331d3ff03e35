// The cross sections of `iso`, one at a time, with fit windows that can be dragged.

const usualWindows = [-10, -3, 3, 10];
const windowEndNames = ["Left window from", "to", "Right window from", "to"];

function fittedLine({ reciprocal_fit: [a, b, c] }, from, to) {
  return Array.from({ length: 13 }, (_, i) => from + ((to - from) * i) / 12)
    .map((x) => [x, 1 / (a * x * x + b * x + c)])
    .filter(([, major]) => major > 0);
}

/** Calls `moved` with the distance under the pointer while the handle is held. */
function dragAlong(plot, handle, moved) {
  handle.addEventListener("pointerdown", (down) => {
    down.preventDefault();
    const held = new AbortController(),
      toPlot = plot.area.getScreenCTM().inverse();
    const move = ({ clientX }) =>
      moved((new DOMPoint(clientX, 0).matrixTransform(toPlot).x - plot.x(0)) / (plot.x(1) - plot.x(0)));
    addEventListener("pointermove", move, { signal: held.signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => held.abort(), { signal: held.signal });
  });
}

/** Gives the plot and the controls of one section. */
function sectionEditor(name, sections, index) {
  const section = sections[index],
    path = (key) => [name, "sections", String(index + 1), key];
  const plot = new Plot({
    x: extent(sections.flatMap((other) => other.distance_mm)),
    y: [0, 1.08 * extent(sections.flatMap((other) => other.major))[1]],
    xName: "Distance across the neck, mm",
    yName: "Major strain",
    width: 820,
    height: 280,
  });
  const evaluatedEnds = section.windows_mm ?? usualWindows,
    ends = [...(settingAt(path("windows")) ?? evaluatedEnds)];
  const shades = [0, 2].map(() => plot.add("rect", { height: plot.height, fill: "#0072b2", "fill-opacity": 0.1 }));
  for (const other of sections) plot.line(pairs(other.distance_mm, other.major), { colour: "#d3d8df", width: 1 });
  const points = pairs(section.distance_mm, section.major);
  plot.line(points, { colour: "#1c2430", width: 1.2 });
  for (const point of points) plot.dot(point, "#1c2430", 1.8, true);
  const fit = section.reciprocal_fit
    ? ["none", "4 3", "none"].map((dashes, part) =>
        plot.line(fittedLine(section, evaluatedEnds[part], evaluatedEnds[part + 1]), { colour: "#d55e00", width: 2, dashes }),
      )
    : [];
  if (known(section.limit)) fit.push(plot.dot([section.crack_mm, section.limit], "#d55e00", 4.5, true));

  const moveEnd = (end, distance) => {
    // A window keeps three points, and its own side of the crack.
    const crack = section.crack_mm ?? 0;
    const [low, high] = [
      [section.distance_mm[0], ends[1] - 2],
      [ends[0] + 2, Math.ceil(crack) - 1],
      [Math.floor(crack) + 1, ends[3] - 2],
      [ends[2] + 2, section.distance_mm.at(-1)],
    ][end];
    if (known(distance) && low <= high) ends[end] = Math.min(Math.max(Math.round(distance), low), high);
    change(path("windows"), [...ends]);
    show();
  };
  const handles = ends.map((_, end) => {
    const handle = plot.add(
      "g",
      { class: "handle" },
      svg("path", { d: `M0 0v${plot.height}`, stroke: "transparent", "stroke-width": 14 }),
      svg("path", { d: `M0 0v${plot.height}`, stroke: "#0072b2" }),
      svg("rect", { x: -5, y: plot.height - 34, width: 10, height: 24, rx: 3, fill: "#0072b2" }),
    );
    dragAlong(plot, handle, (distance) => moveEnd(end, distance));
    return handle;
  });
  const fields = ends.map((_, end) => {
    const field = html("input", { type: "number" });
    field.addEventListener("change", () => moveEnd(end, field.valueAsNumber));
    return field;
  });
  function show() {
    ends.forEach((at, end) => {
      handles[end].setAttribute("transform", `translate(${plot.x(at)})`);
      fields[end].value = at;
    });
    shades.forEach((shade, side) =>
      fill(shade, { x: plot.x(ends[2 * side]), width: plot.x(ends[2 * side + 1]) - plot.x(ends[2 * side]) }, []),
    );
    // The fit is that of the last evaluation.
    for (const part of fit) part.setAttribute("opacity", String(ends) === String(evaluatedEnds) ? 1 : 0.25);
  }
  show();
  if (!editable) {
    for (const handle of handles) handle.remove();
    return { plot, tools: [] };
  }

  const reset = html("button", { type: "button" }, "Let the program place the windows");
  reset.addEventListener("click", () => {
    change(path("windows"), undefined);
    ends.splice(0, 4, ...evaluatedEnds);
    show();
  });
  const uses = new Map([
    ["as the program decides", undefined],
    ["accept", true],
    ["drop", false],
  ]);
  const use = html(
    "select",
    { name: "use" },
    [...uses].map(([words, value]) => html("option", value === settingAt(path("use")) ? { selected: "" } : {}, words)),
  );
  const ending = fields.map((field, end) => labelled(windowEndNames[end], field));
  const rows = [
    labelled("This section", onInput(use, () => change(path("use"), uses.get(use.value)))),
    labelled("Move along the neck by", numberSetting(path("shift"), { min: -30, max: 30, step: "any", placeholder: 0 }), "mm"),
    ending.slice(0, 2),
    ending.slice(2),
    reset,
  ];
  return { plot, tools: rows.map((row) => html("div", { class: "tools" }, row)) };
}

function sectionsFigure(name, sections) {
  const node = html("div", { class: "sections" });
  const open = (index) => {
    const { plot, tools } = sectionEditor(name, sections, index),
      { reason, doubts = [], limit } = sections[index];
    const tabs = sections.map((section, i) => {
      const mark = section.reason ? " ✕" : section.doubts ? " ?" : "";
      const tab = html("button", { type: "button", "aria-pressed": i === index }, `${i + 1}${mark}`);
      tab.addEventListener("click", () => open(i));
      return tab;
    });
    node.replaceChildren(
      figureOf(`iso: section ${index + 1} before the crack${editable ? ". Drag the ends of its windows" : ""}`, plot),
      html(
        "div",
        {},
        html("div", { class: "tools" }, "Section", tabs),
        html(
          "p",
          {},
          !reason && `Limit ${fixed(limit)}. `,
          html("span", { class: "flag" }, (reason ? [`does not count: ${reason}`] : doubts).map(sentence).join(" ")),
        ),
        tools,
      ),
    );
  };
  open(Math.floor(sections.length / 2));
  return node;
}
