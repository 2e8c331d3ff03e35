// Puts the page together.

function heading() {
  const given = result.provenance.settings,
    [any] = evaluated,
    method = chosenMethod(),
    lowest = result.lowest[method],
    used = result.curves[method].reduce((sum, point) => sum + point.specimens, 0);
  const subject =
    result.specimens.length === 1
      ? `Onset of necking in ${any.name}`
      : `Forming limit curve${any.material ? ` of ${any.material}` : ""}`;
  document.title = byId("title").textContent = subject;
  const thickness = given.thickness ?? any.thickness;
  showFacts({
    Method: styles[method].title,
    "Lowest point": editable && lowest && `${fixed(lowest.major)} (${lowest.geometry})`,
    "FLC₀": known(result.flc0[method]) && fixed(result.flc0[method]),
    "Specimens in the curve": editable && `${used} of ${result.specimens.length + result.excluded.length}`,
    Thickness: known(thickness) && `${thickness} mm`,
    "Rolling direction": any.rolling_direction,
    Batch: given.batch,
    Lubricant: given.lubricant,
    Operator: given.operator,
  });
  byId("certificate").hidden = !editable;
  byId("simulated").hidden = !evaluated.some((specimen) => specimen.simulated);
  byId("diagram").style.setProperty("--above", `${byId("overview").offsetTop}px`);
}

function curveTables() {
  const method = chosenMethod(),
    main = result.curves[method],
    fractures = data.fractures[method];
  byId("curve").replaceChildren();
  fill(byId("curve"), {}, [
    main.length > 0 && [
      html("h3", {}, `Necking limits by ${method}, true strain`),
      table(
        ["Geometry", "Major", "Minor", "Deviation", "Lower curve", "Specimens"],
        main.map((point, i) => [
          point.geometry,
          fixed(point.major),
          fixed(point.minor),
          fixed(point.major_deviation),
          fixed(result.lower_curves[method][i]?.major),
          point.specimens,
        ]),
      ),
    ],
    fractures.length > 0 && [
      html("h3", {}, "Cracked without a neck: not necking limits"),
      table(
        ["Geometry", "Major", "Minor", "Specimens"],
        fractures.map((point) => [point.geometry, fixed(point.major), fixed(point.minor), point.specimens]),
      ),
    ],
  ]);
}

const verdictOf = ({ file, tolerance, verdict }) => `Against ${file}, with a tolerance of ${tolerance}, the batch is ${verdict}.`;

function comparisonTable(comparison) {
  return [
    html("h2", {}, "Comparison"),
    html("p", {}, verdictOf(comparison)),
    comparison.caution && html("p", { class: "banner" }, sentence(comparison.caution)),
    comparison.differences.length > 0 &&
      table(
        ["Geometry", `Major by ${comparison.method}`, "Theirs", "Difference", "p", "Verdict"],
        comparison.differences.map((row) => [
          row.geometry,
          fixed(row.major),
          fixed(row.other),
          signed(row.difference),
          fixed(row.p_value),
          known(row.other) ? row.verdict : "beyond its ends",
        ]),
      ),
  ];
}

function remarks() {
  const assumed = new Map();
  for (const { name, assumptions } of evaluated)
    for (const words of assumptions) assumed.set(words, [...(assumed.get(words) ?? []), name]);
  const { comparison } = result;
  fill(byId("notices"), {}, [list("Notices", [...result.notices.map(sentence), ...(comparison ? [verdictOf(comparison)] : [])])]);
  const withTools = (name, words) => html("div", { class: "tools" }, words, editable && exclusion(name));
  fill(byId("remarks"), {}, [
    comparison && comparisonTable(comparison),
    list("Left out", [
      ...result.excluded.map(({ name, reason }) => withTools(name, `${name}, by hand: ${reason}`)),
      ...result.specimens.filter(({ error }) => error).map(({ name, error }) => withTools(name, `${name}: ${error}`)),
      ...result.left_out.map(({ name, reason }) => `${name}: ${reason}`),
      ...evaluated.filter(({ left_out }) => left_out).map(({ name, left_out }) => `${name}: ${left_out}`),
    ]),
    list(
      "Set by hand",
      evaluated.flatMap((specimen) => specimen.set_by_hand.map((words) => `${specimen.name}: ${words}`)),
    ),
    list(
      "Assumptions",
      [...assumed].map(([words, names]) => [
        sentence(words),
        names.length < evaluated.length && ` (${names.join(", ")})`,
      ]),
    ),
  ]);
}

function limits() {
  const cell = (specimen, method) => {
    const onset = specimen.methods[method];
    if (onset.status !== "necked")
      return html("span", { class: "soft", title: onset.reason }, onset.status.replace("_", " "));
    return html(
      "span",
      { class: onset.set_by_hand ? "flag" : "" },
      fixed(onset.major),
      onset.set_by_hand && " by hand",
    );
  };
  if (result.specimens.length === 1) return;
  fill(byId("limits"), {}, [
    html("h2", {}, "True major strain at the onset, by each method"),
    mainFirst(shownMethods, (methods) =>
      table(
        ["Specimen", ...methods],
        result.specimens.map((specimen, index) => [
          [
            specimen.error ? specimen.name : html("a", { href: `#specimen-${index}` }, specimen.name),
            specimen.left_out && html("span", { class: "flag" }, " left out"),
          ],
          ...methods.map((method) => cell(specimen, method)),
        ]),
      ),
    ),
  ]);
}

setUpDiagram(() => {
  heading();
  curveTables();
});
setUpChanges();
remarks();
limits();
fill(
  byId("specimens"),
  {},
  result.specimens.map((specimen, index) => !specimen.error && specimenSection(specimen, index)),
);
provenance();
Promise.all(painting).then(() => document.body.setAttribute("data-ready", ""));
