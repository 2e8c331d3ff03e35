// What an engineer decides by hand. The page only collects it into a campaign.toml; the program computes the curve.

const editable = Boolean(data.settings);
const settings = structuredClone(data.settings ?? {});

const isTable = (value) => typeof value === "object" && !Array.isArray(value);

/** JSON's strings, numbers and lists are valid TOML too, except for one control character. */
function tomlOf(table, path = []) {
  const value = (item) => JSON.stringify(item).replaceAll("\x7f", "\\u007f");
  const name = (words) => (/^[\w-]+$/.test(words) ? words : value(words));
  const entries = Object.entries(table).sort(([a], [b]) => (a < b ? -1 : 1));
  const lines = entries.filter(([, item]) => !isTable(item)).map(([words, item]) => `${name(words)} = ${value(item)}\n`);
  return [
    path.length && lines.length ? `\n[${path.map(name).join(".")}]\n` : "",
    ...lines,
    ...entries.filter(([, item]) => isTable(item)).map(([words, item]) => tomlOf(item, [...path, words])),
  ].join("");
}

/** Paths begin with a specimen's name, which may be any word, "constructor" too. */
const settingAt = (path) =>
  ["specimens", ...path].reduce((table, name) => (table && Object.hasOwn(table, name) ? table[name] : undefined), settings);

/** `undefined` takes the setting away. */
function change(path, value) {
  const table = ["specimens", ...path.slice(0, -1)].reduce((outer, name) => {
    if (!Object.hasOwn(outer, name)) Object.defineProperty(outer, name, { value: {}, enumerable: true });
    return outer[name];
  }, settings);
  if (value === undefined) delete table[path.at(-1)];
  else table[path.at(-1)] = value;
  byId("changes").hidden = tomlOf(settings) === tomlOf(data.settings);
}

function setUpChanges() {
  const save = html("button", { type: "button" }, "Save campaign.toml");
  save.addEventListener("click", () =>
    html("a", {
      href: `data:application/toml,${encodeURIComponent(tomlOf(settings))}`,
      download: "campaign.toml",
    }).click(),
  );
  fill(byId("changes"), {}, [
    save,
    "This page does not show your changes yet. Put the file into the campaign's folder, and evaluate again",
    result.provenance.command ? [": ", html("code", {}, `${result.provenance.command} -o OUTPUT_FOLDER`)] : ".",
  ]);
}

const labelled = (words, ...controls) => html("label", {}, words, controls);

function onInput(control, act) {
  control.addEventListener("input", act);
  return control;
}

/** Empty while the program decides. */
function numberSetting(path, attributes) {
  const input = html("input", { type: "number", name: path.at(-1), value: settingAt(path) ?? "", ...attributes });
  return onInput(input, () => change(path, input.value && input.checkValidity() ? input.valueAsNumber : undefined));
}

function checkbox(name, on, act) {
  const input = html("input", { type: "checkbox", name, ...(on && { checked: "" }) });
  return onInput(input, () => act(input.checked));
}

function exclusion(name) {
  const path = [name, "exclude"];
  const reason = html("input", { name: "reason", placeholder: "Why is it left out?", value: settingAt(path) ?? "" });
  const update = () => change(path, box.checked ? reason.value || true : undefined);
  const box = checkbox("exclude", settingAt(path), update);
  onInput(reason, () => {
    box.checked = true;
    update();
  });
  return [html("label", {}, box, "Leave out"), reason];
}

/** `shownStage` gives the stage under the slider, if there is one. */
function specimenTools({ name, stages, last_valid_stage: last, left_out: fault, methods }, shownStage) {
  const stageSetting = (words, key, attributes) => {
    const input = numberSetting([name, key], attributes);
    const take = html("button", { type: "button" }, "Use the stage shown");
    take.addEventListener("click", () => {
      input.value = shownStage();
      input.dispatchEvent(new Event("input"));
    });
    return labelled(words, input, shownStage && take);
  };
  const kept = settingAt([name, "keep"]),
    why = html("input", { name: "why", value: settingAt([name, "reason"]) ?? "" });
  return html(
    "div",
    { class: "tools" },
    exclusion(name),
    stageSetting("Onset at stage", "onset_stage", {
      min: 1,
      max: stages - 1,
      step: "any",
      placeholder: methods[result.summary.method].stage ?? "",
    }),
    stageSetting("Last stage before the crack", "last_stage", { min: 1, max: stages - 1, placeholder: last }),
    labelled("Reason for the correction", onInput(why, () => change([name, "reason"], why.value || undefined))),
    (fault || kept) &&
      html("label", {}, checkbox("keep", kept, (on) => change([name, "keep"], on || undefined)), "Count it anyway"),
  );
}
