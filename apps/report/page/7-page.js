// Puts the page together.

function heading() {
  const given = result.provenance.settings,
    [any] = evaluated,
    [names, values] = chosenCurve().headline;
  const subject =
    result.specimens.length === 1
      ? `Onset of necking in ${any.name}`
      : `Forming limit curve${any.material ? ` of ${any.material}` : ""}`;
  document.title = byId("title").textContent = subject;
  const thickness = given.thickness ?? any.thickness;
  showFacts({
    ...Object.fromEntries(pairs(names, values).slice(0, editable ? undefined : 1)),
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
  const { table: markup, meaning, notices } = chosenCurve();
  withMarkup(byId("curve"), markup).append(html("p", { class: "soft" }, `True strain. ${meaning}`));
  addCopyButtons(byId("curve"));
  const lines = [...(data.comparison ? [[data.comparison.verdict, true]] : []), ...(editable ? notices : [])];
  byId("notices").replaceChildren();
  fill(byId("notices"), {}, [list("Notices", lines.map(([words, grave]) => html("span", { class: grave ? "flag" : "" }, words)))]);
}

function remarks() {
  const assumed = new Map();
  for (const { name, assumptions } of evaluated)
    for (const words of assumptions) assumed.set(words, [...(assumed.get(words) ?? []), name]);
  const withTools = (name, words) => html("div", { class: "tools" }, words, editable && exclusion(name));
  fill(byId("remarks"), {}, [
    data.comparison?.table && [html("h2", {}, "Comparison"), withMarkup(html("div"), data.comparison.table)],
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

const linkTo = ({ name, error }, index) => !error && html("a", { href: `#specimen-${index}` }, name);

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
      onset.doubts?.length > 0 && html("span", { class: "soft", title: onset.doubts.join("; ") }, " (less certain)"),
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
            linkTo(specimen, index) || specimen.name,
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
fill(byId("specimens"), {}, [
  evaluated.length > 1 && html("nav", {}, "Show a specimen:", result.specimens.map(linkTo)),
  result.specimens.map((specimen, index) => !specimen.error && specimenSection(specimen, index)),
]);
for (const part of ["remarks", "limits", "specimens"]) addCopyButtons(byId(part));
provenance();
Promise.all(painting).then(() => document.body.setAttribute("data-ready", ""));
