// The evidence for one specimen's limit.

function methodTable(specimen) {
  const answer = specimen.methods[specimen.default_method];
  const row = (method) => {
    const onset = specimen.methods[method],
      difference = onset.major - answer.major,
      disagrees = specimen.disagreeing.includes(method) && isMain(method);
    return [
      [key(styles[method]), " ", html("span", { title: styles[method].title }, method)],
      fixed(onset.major),
      fixed(onset.uncertainty),
      onset !== answer && known(difference) && html("span", { class: disagrees ? "flag" : "" }, signed(difference)),
      fixed(onset.minor),
      fixed(onset.fractional_stage, 1),
      known(onset.neck_depth_percent) ? `${fixed(onset.neck_depth_percent, 1)} %, ${fixed(onset.neck_depth_um, 0)} µm` : "–",
      [
        onset.set_by_hand && html("span", { class: "flag" }, "Set by hand. "),
        disagrees && known(difference) && html("span", { class: "flag" }, "The difference is larger than the uncertainty. Check it if it exceeds 0.05. "),
        onset.status === "necked"
          ? html("span", { class: "soft" }, [onset.window, ...(onset.doubts ?? []).map((doubt) => `less certain, because ${doubt}`)].filter(Boolean).join("; "))
          : `${onset.status === "invalid" ? "Invalid" : "No neck"}: ${onset.reason}`,
      ],
    ];
  };
  return mainFirst(shownMethods, (methods) =>
    fill(
      table(["Method", "Major", "±", `Difference from ${specimen.default_method}`, "Minor", "Stage", "Neck depth", "Remark"], methods.map(row)),
      { class: "methods" },
      [],
    ),
  );
}

function pcaChart(series, followers) {
  const padded = ([low, high]) => [low - (high - low) / 20, high + (high - low) / 20];
  const plot = new Plot({
    x: padded(extent(series.pc1)),
    y: padded(extent(series.pc2)),
    xName: "First component",
    yName: "Second",
  });
  const points = pairs(series.pc1, series.pc2);
  const phaseOf = (i) =>
    phases.reduce((best, phase) => (series[phase[0]]?.[i] > series[best[0]]?.[i] ? phase : best));
  points.forEach((point, i) => plot.dot(point, phaseOf(i)[1].colour, 1.5, true));
  const ring = plot.add("circle", { r: 6, ...pen({ colour: "#ff285a" }) });
  followers.push((stage) => {
    const [x, y] = points[series.stage.indexOf(stage)] ?? [];
    fill(ring, known(x) ? { cx: plot.x(x), cy: plot.y(y), visibility: "visible" } : { visibility: "hidden" }, []);
  });
  return figureOf("paper: the frames after PCA", plot, phases);
}
const phases = [
  ["homogeneous", { colour: "#56b4e9" }],
  ["transition", { colour: "#e69f00" }],
  ["necking", { colour: "#882255" }],
];

/** Both halves of the onset's rule against the core's strain, each with its threshold. None for a history. */
function ruleCharts({ neck_history: history, strain_path: path, methods, default_method: method }, followers) {
  const onset = methods[method],
    x = [Math.min(path.major[1], 0.8 * (onset.major ?? Infinity)), extent(path.major)[1]],
    threshold = { colour: "#d55e00", dashes: "5 3" };
  const chart = (name, half, title, yName, top, rule) => {
    const plot = new Plot({ x, y: [0, top], xName: "Major strain of the core", yName });
    plot.line(pairs(x, [data.rule[name], data.rule[name]]), threshold);
    plot.line(pairs(path.major, history[name]), { colour: "#1c2430" });
    if (known(onset.major)) plot.mark(onset.major, styles[method]);
    const cursor = plot.mark(x[1], { colour: "#ff285a55", width: 4 });
    followers.push((stage) => cursor.setAttribute("transform", `translate(${plot.x(path.major[stage])})`));
    return figureOf(`${title}${onset.decided_by === half ? ": this decided the onset" : ""}`, plot, [
      [rule, threshold],
      ...(known(onset.major) ? [[`onset ${onset.set_by_hand ? "set by hand" : `by ${method}`}`, styles[method]]] : []),
    ]);
  };
  if (!history) return [];
  return [
    chart("flank_share", "flanks", "Thinning of the flanks", "Share of the core's rate", 1.2, "one third"),
    chart("depth_percent", "depth", "Depth of the neck", "% of the thickness", 15, `${data.rule.depth_percent} %`),
  ];
}

/** `followers` gets a function for each chart, which moves its cursor to a stage. */
function charts(specimen, view, followers) {
  const { methods, strain_path: path, last_valid_stage: last } = specimen;
  const onsets = Object.entries(methods).filter(
    ([method, onset]) => onset.status === "necked" && isMain(method) && method !== "iso",
  );
  const first = Math.floor(
    Math.min(
      view?.stages[0] ?? last,
      methods.line_fit?.series?.stage?.[0] ?? last / 3,
      ...onsets.map(([, onset]) => onset.fractional_stage),
    ),
  );
  const overStages = (title, yName, lines, marked, dots = []) => {
    const values = lines.flatMap(([, points]) =>
      points.filter(([stage]) => stage >= first).map(([, value]) => value),
    );
    const plot = new Plot({
      x: [first, last],
      y: [0, 1.05 * Math.max(extent(values)[1], 1e-6)],
      xName: "Stage",
      yName,
    });
    const marks = onsets.filter(([method]) => !marked || method === marked);
    for (const [method, onset] of marks) plot.mark(onset.fractional_stage, { ...styles[method], width: 1.2 });
    for (const [point, colour] of dots) if (point[0] >= first) plot.dot(point, `${colour}66`, 1.2, true);
    for (const [, points, style] of lines) plot.line(points, style);
    if (view) {
      const cursor = plot.mark(last, { colour: "#ff285a55", width: 4 });
      followers.push((stage) => cursor.setAttribute("transform", `translate(${plot.x(stage)})`));
    }
    return figureOf(title, plot, [
      ...(lines.length > 1 ? lines.map(([words, , style]) => [words, style]) : []),
      ...marks.map(([method]) => [method, styles[method]]),
    ]);
  };

  const timed = specimen.time.length > 0,
    ink = { colour: "#1c2430" };
  const thinning = (stage) => path.major[stage] + path.minor[stage],
    clock = (stage) => (timed ? specimen.time[stage] : stage);
  const rates = path.major
    .slice(1)
    .map((_, stage) => [stage + 0.5, (thinning(stage + 1) - thinning(stage)) / (clock(stage + 1) - clock(stage))]);
  const paper = methods.paper?.series,
    own = specimen.default_method;
  return [
    ...ruleCharts(specimen, followers),
    overStages("Thinning rate of the core, and each onset", timed ? "Per second" : "Per stage", [["", rates, ink]]),
    view &&
      overStages(
        "Size of the necking zone (thinning rate above half of that of the core)",
        "√area and width, mm",
        [
          ["√area", pairs(view.stages, view.area_mm2.map(Math.sqrt)), ink],
          ["width", pairs(view.stages, view.width_mm), { colour: "#009e73" }],
        ],
        own,
      ),
    paper?.necking &&
      overStages(
        `paper: membership of the clusters${paper.own_necking ? " (points: each frame by itself)" : ""}`,
        "Membership",
        phases.map(([name, style]) => [name, pairs(paper.stage, paper[name]), style]),
        "paper",
        phases.flatMap(([name, { colour }]) =>
          paper[`own_${name}`] ? pairs(paper.stage, paper[`own_${name}`]).map((point) => [point, colour]) : [],
        ),
      ),
    paper?.pc1 && pcaChart(paper, followers),
  ].filter(Boolean);
}

function specimenSection(specimen, index) {
  const view = views[index],
    answer = specimen.methods[specimen.default_method],
    followers = [];
  const ending = `${specimen.stages} stages; ${specimen.cracked ? "cracked after" : "no crack seen up to"} stage ${specimen.last_valid_stage}`;
  const place = specimen.neck
    ? `; core at x = ${fixed(specimen.neck.x, 1)}, y = ${fixed(specimen.neck.y, 1)} mm`
    : "";
  const section = html(
    "section",
    { class: "specimen", id: `specimen-${index}` },
    html(
      "h2",
      {},
      specimen.name,
      " ",
      html("span", { class: "soft" }, `${specimen.input_format}; ${ending}${place}`),
    ),
    specimen.left_out && html("p", { class: "banner" }, sentence(`counts for no curve: ${specimen.left_out}`)),
    specimen.set_by_hand.map((words) => html("p", { class: "banner" }, sentence(`set by hand: ${words}`))),
    methodTable(specimen),
  );
  const figures = charts(specimen, view, followers);
  let shownStage;
  if (view) {
    const maps = fieldMaps(view),
      readout = html("output");
    const afterOnset = view.stages.findIndex((stage) => stage >= answer.stage);
    const slider = html("input", {
      type: "range",
      max: view.stages.length - 1,
      value: afterOnset < 0 ? view.stages.length - 1 : afterOnset,
      "aria-label": "Stage",
    });
    const update = () => {
      const stage = view.stages[slider.value];
      readout.value = `Stage ${stage}: core at major ${fixed(specimen.strain_path.major[stage])}${stage === answer.stage && answer.status === "necked" ? ", onset" : ""}`;
      for (const follow of followers) follow(stage);
      return maps.show(slider.valueAsNumber);
    };
    slider.addEventListener("input", update);
    shownStage = () => view.stages[slider.value];
    painting.push(update());
    section.append(html("div", { class: "slider" }, readout, slider), ...maps.nodes);
  }
  const { sections } = specimen.methods.iso ?? {};
  return fill(section, {}, [
    editable && specimenTools(specimen, shownStage),
    html("div", { class: "charts" }, figures.slice(0, 3)),
    figures.length > 3 && folded("More charts", html("div", { class: "charts" }, figures.slice(3))),
    sections?.some(({ major }) => major.length) && sectionsFigure(specimen.name, sections),
  ]);
}
const painting = [];
