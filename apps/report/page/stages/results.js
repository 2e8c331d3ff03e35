// The report of `stages agreement`, `predict` and `crossval`.

const read = result.specimens.filter((specimen) => !specimen.error);
const simulatedRaters = result.raters.some((rater) => rater.simulated);
const raters = simulatedRaters ? "simulated raters" : "raters";
const percent = (share) => (known(share) ? `${fixed(100 * share, 1)} %` : "–");
const classKeys = classes.map((kind) => [kind.words, { colour: kind.colour, width: 6 }]);

function heading() {
  const material = read.find((specimen) => specimen.material)?.material;
  document.title = byId("title").textContent = `Failure stages${material ? ` of ${material}` : ""}`;
  showFacts({
    Specimens: `${read.length} of ${result.specimens.length + result.excluded.length}`,
    [simulatedRaters ? "Raters, simulated" : "Raters"]: result.raters.length || undefined,
    Feature: result.recipe?.feature,
    Area: result.recipe?.area,
    "AUC up to plane strain": known(result.recipe?.auc) && fixed(result.recipe.auc),
    "AUC, biaxial": known(result.recipe?.biaxial_auc) && fixed(result.recipe.biaxial_auc),
  });
  document
    .querySelector("header")
    .append(...result.notices.map((words) => html("p", { class: "banner" }, sentence(words))));
}

function diagram() {
  const curves = [
    ...marked.flatMap(({ name, words, colour }) => [
      [name, `${words}, forest`, { colour, width: 2.4 }],
      [`raters_${name}`, `${words}, ${raters}`, { colour, dashes: "6 3" }],
    ]),
    ["line_fit", "line_fit", { colour: "#009e73", dashes: "2 3" }],
    ["iso", "iso", { colour: "#0072b2", dashes: "2 3" }],
  ].filter(([name]) => result.curves[name].length > 0);
  const places = (name) => result.curves[name].map(({ minor, major }) => [minor, major]);
  const plot = limitPlot([[-0.1, 0.3], [0.1, 0], ...curves.flatMap(([name]) => places(name))], "true strain");
  for (const [name, words, style] of [...curves].reverse()) {
    plot.line(places(name), style, { class: `curve ${name}` });
    places(name).forEach((place, i) =>
      plot.dot(
        place,
        style.colour,
        style.dashes ? 2.2 : 3.2,
        !style.dashes,
        `${result.curves[name][i].geometry}: ${words}`,
      ),
    );
  }
  const geometries = Object.keys(result.geometries);
  const pointOf = (name, geometry) => result.curves[name].find((point) => point.geometry === geometry);
  const tops = geometries.flatMap((geometry) => {
    const [top] = curves.flatMap(([name]) => pointOf(name, geometry) ?? []).sort((a, b) => b.major - a.major);
    return top ? { geometry, x: plot.x(top.minor), y: plot.y(top.major) } : [];
  });
  for (const { geometry, x, y } of tops) {
    const crowded = tops.some((other) => other.x > x && other.x < x + 40 && Math.abs(other.y - y) < 20);
    plot.add("text", crowded ? { x, y: y + 16, "text-anchor": "middle" } : { x: x + 5, y: y - 7 }, geometry);
  }
  fill(byId("overview"), {}, [
    html("figure", { id: "diagram" }, plot.node),
    html(
      "div",
      {},
      html("h3", {}, "True major strain where each class begins"),
      table(
        ["Curve", ...geometries],
        curves.map(([name, words, style]) => [
          [key(style), " ", words],
          ...geometries.map((geometry) => fixed(pointOf(name, geometry)?.major)),
        ]),
      ),
      html(
        "p",
        { class: "soft" },
        "Each value is the mean of a geometry's specimens. Strain is read in the zone of line_fit, or in the core if there is no neck. For the crack, it is read one stage earlier.",
      ),
    ),
  ]);
}

function remarks() {
  const named = (cause) =>
    result.specimens.flatMap((specimen) =>
      [cause(specimen) ?? []].flat().map((words) => `${specimen.name}: ${words}`),
    );
  fill(byId("remarks"), {}, [
    list("Left out", [
      ...result.excluded.map(({ name, reason }) => `${name}, by hand: ${reason}`),
      ...result.left_out.map(({ name, reason }) => `${name}: ${reason}`),
      ...named((specimen) => specimen.error ?? specimen.refusal ?? specimen.left_out),
    ]),
    list(
      "Set by hand",
      named((specimen) => specimen.set_by_hand),
    ),
    list("Assumptions", [...new Set(read.flatMap((specimen) => specimen.assumptions))].map(sentence)),
  ]);
}

/** Rows of a name, a bar and a figure. */
const bars = (rows) =>
  html(
    "div",
    { class: "bars" },
    rows.map((cells) => cells.map((cell) => html("div", {}, cell))),
  );

function agreement() {
  if (result.agreement.length === 0) return;
  fill(byId("agreement"), {}, [
    html("h2", {}, `Agreement of the ${raters}`),
    table(
      ["Geometry", ...result.agreement.map(({ geometry }) => geometry)],
      [["Fleiss' kappa", ...result.agreement.map(({ kappa }) => fixed(kappa, 2))]],
    ),
    html(
      "div",
      { class: "charts" },
      result.agreement.map(({ geometry, majority, raters: own }) => {
        const rows = [...Object.entries(own), ["(majority)", majority]].map(([name, counts]) => [
          name,
          strip(counts),
          "",
        ]);
        return figureOf(`${geometry}: share of the stages in each class`, { node: bars(rows) }, classKeys);
      }),
    ),
  ]);
}

function ranking() {
  if (!result.ranking) return;
  const chart = (words, biaxial, score) => {
    const best = result.ranking
      .filter((row) => known(row[score]))
      .sort((a, b) => b[score] - a[score])
      .slice(0, 10);
    const names = Object.keys(result.geometries).filter(
      (name) => result.geometries[name].biaxial === biaxial && known(result.geometries[name].auc),
    );
    const rows = best.map((row) => [
      `${row.feature}, ${row.area}`,
      html("div", {
        class: "strip",
        style: `width: ${Math.max(200 * row[score] - 100, 0)}%; background: var(--accent)`,
      }),
      fixed(row[score]),
    ]);
    return (
      rows.length > 0 &&
      figureOf(`${words} (${names.join(", ")}): mean AUC, drawn from 0.5 to 1`, { node: bars(rows) })
    );
  };
  fill(byId("ranking"), {}, [
    html("h2", {}, `The best of ${result.ranking.length} features and areas, on held-out specimens`),
    html(
      "div",
      { class: "halves" },
      chart("Up to plane strain", false, "auc"),
      chart("Biaxial", true, "biaxial_auc"),
    ),
  ]);
}

function confusion() {
  if (!result.confusion) return;
  const { counts, precision, recall, errors, sequences } = result.confusion;
  const matrix = classes.map(({ words }, i) => {
    const stages = counts[i].reduce((a, b) => a + b);
    return [
      words,
      ...counts[i].map((count) => percent(count / stages)),
      stages,
      percent(precision[i]),
      percent(recall[i]),
    ];
  });
  fill(byId("confusion"), {}, [
    html("h2", {}, `The forest against the majority of the ${raters}, in ${sequences} specimens`),
    table(["Majority \\ forest", ...classes.map(({ words }) => words), "Stages", "Precision", "Recall"], matrix),
    html("h3", {}, "Mean error per specimen"),
    table(
      ["Start of", "Stages on the wrong side", "Punch travel, mm", "After the connected-run rule: stages", "mm"],
      marked.map(({ name, words }) => {
        const error = errors[name];
        return [
          words,
          fixed(error.stages, 1),
          fixed(error.mm, 2),
          fixed(error.connected_stages, 1),
          fixed(error.connected_mm, 2),
        ];
      }),
    ),
  ]);
}

function specimenFigure({ name, stages, probabilities, predicted, majority, labels, limits }) {
  const plot =
    probabilities && new Plot({ x: [0, stages - 1], y: [0, 1.02], xName: "Stage", yName: "Probability" });
  for (const { name: kind, colour } of plot ? classes : []) {
    plot.line(
      probabilities[kind].map((value, stage) => [stage, value]),
      { colour },
    );
    if (known(majority?.[kind])) plot.mark(majority[kind] - 0.5, { colour, dashes: "4 3", width: 1 });
  }
  const rows = [["(forest)", predicted], ["(majority)", majority], ...(plot ? [] : Object.entries(labels))]
    .filter(([, marks]) => marks)
    .map(([who, marks]) => [
      who,
      strip(classCounts(marks, stages)),
      marked.map((kind) => marks[kind.name] ?? "–").join(", "),
    ]);
  const gaps = marked.flatMap(({ name: kind, words }) =>
    [
      [predicted, kind, "forest"],
      [majority, `raters_${kind}`, raters],
    ]
      .filter(([marks, limit]) => known(marks?.[kind]) && limits[limit].reason)
      .map(([, limit, who]) =>
        html("p", { class: "soft" }, `${words}, ${who}: no limit, since ${limits[limit].reason}.`),
      ),
  );
  return figureOf(name, { node: [plot?.node, bars(rows), gaps] });
}

heading();
diagram();
remarks();
agreement();
ranking();
confusion();
fill(byId("specimens"), {}, [
  html("h2", {}, "The classes over time"),
  html(
    "div",
    { class: "keys" },
    classes.map((kind) => html("span", {}, swatch(kind), kind.words)),
    result.confusion && html("span", {}, "Dashed: the majority's marks."),
    html("span", {}, "Numbers: the first stage of each later class."),
  ),
  html(
    "div",
    { class: "charts" },
    read.filter((specimen) => specimen.predicted ?? specimen.majority).map(specimenFigure),
  ),
]);
provenance();
document.body.setAttribute("data-ready", "");
