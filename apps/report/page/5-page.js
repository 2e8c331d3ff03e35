// Puts the page together.

const evaluated = result.specimens.filter((specimen) => !specimen.error);

function heading() {
  const { settings } = result.provenance,
    [any] = evaluated;
  const subject =
    result.specimens.length === 1
      ? `Onset of necking in ${any.name}`
      : `Forming limit curve${any.material ? ` of ${any.material}` : ""}`;
  document.title = byId("title").textContent = subject;
  const thickness = settings.thickness ?? any.thickness;
  const facts = {
    Thickness: known(thickness) && `${thickness} mm`,
    "Rolling direction": any.rolling_direction,
    Batch: settings.batch,
    Lubricant: settings.lubricant,
    Operator: settings.operator,
    "Specimens counted": `${counted.length} of ${result.specimens.length + result.excluded.length}`,
    Method: mainMethod,
    "FLC₀, true strain": known(result.flc0[mainMethod]) && fixed(result.flc0[mainMethod]),
  };
  showFacts(facts);
  byId("simulated").hidden = !evaluated.some((specimen) => specimen.simulated);
}

function curveTables() {
  const main = result.curves[mainMethod],
    { comparison } = result;
  fill(byId("curve"), {}, [
    main.length > 0 && [
      html("h3", {}, `Necking limits by ${mainMethod}, true strain`),
      table(
        ["Geometry", "Major", "Minor", "Deviation", "Specimens"],
        main.map((point) => [
          point.geometry,
          fixed(point.major),
          fixed(point.minor),
          fixed(point.major_deviation),
          point.specimens,
        ]),
      ),
    ],
    result.fractures.length > 0 && [
      html("h3", {}, "Cracked without a neck: not necking limits"),
      table(
        ["Geometry", "Major", "Minor", "Specimens"],
        result.fractures.map((point) => [point.geometry, fixed(point.major), fixed(point.minor), point.specimens]),
      ),
    ],
    comparison && [
      html("h3", {}, `Against ${comparison.file}`),
      comparison.caution && html("p", { class: "banner" }, `Its limits are ${comparison.caution}.`),
      table(
        ["Geometry", "Major", "Theirs", "Difference"],
        comparison.differences.map((row) => [
          row.geometry,
          fixed(row.major),
          fixed(row.other),
          fixed(row.difference),
        ]),
      ),
    ],
  ]);
}

function remarks() {
  const assumed = new Map();
  for (const { name, assumptions } of evaluated)
    for (const words of assumptions) assumed.set(words, [...(assumed.get(words) ?? []), name]);
  fill(byId("remarks"), {}, [
    list("Left out", [
      ...result.excluded.map(({ name, reason }) => `${name}, by hand: ${reason}`),
      ...result.left_out.map(({ name, reason }) => `${name}: ${reason}`),
      ...result.specimens
        .filter((specimen) => specimen.error ?? specimen.left_out)
        .map((specimen) => `${specimen.name}: ${specimen.error ?? specimen.left_out}`),
    ]),
    list(
      "Set by hand",
      evaluated.flatMap((specimen) => specimen.set_by_hand.map((words) => `${specimen.name}: ${words}`)),
    ),
    list("Notices", result.notices.map(sentence)),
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
  const methods = Object.keys(result.curves);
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
  ]);
}

heading();
setUpDiagram();
curveTables();
remarks();
limits();
fill(
  byId("specimens"),
  {},
  result.specimens.map((specimen, index) => !specimen.error && specimenSection(specimen, index)),
);
provenance();
Promise.all(painting).then(() => document.body.setAttribute("data-ready", ""));
