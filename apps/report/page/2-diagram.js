// The forming limit diagram and its switches.

const evaluated = result.specimens.filter((specimen) => !specimen.error);
/** Only a few methods can use a history. */
const shownMethods = Object.keys(result.curves).filter(
  (method) => styles[method].onHistory || method === result.default_method || evaluated.some(({ neck }) => neck),
);
const isMain = (method) => method === result.default_method || styles[method].main;

/** Applies `show` to the main methods, and to the others inside a closed fold. */
function mainFirst(methods, show) {
  const others = methods.filter((method) => !isMain(method));
  return [show(methods.filter(isMain)), others.length > 0 && folded("Other methods", show(others))];
}

/** The method whose curve is in front, in the headline and in the table. */
const chosenCurve = () => data.curves[byId("controls").elements.chosen.value];
const withMarkup = (node, markup) => Object.assign(node, { innerHTML: markup });

const isOther = (layer) => ["quantiles", "paths"].includes(layer) || (layer in styles && !isMain(layer));
const switchedOff = new Set([...Object.keys(styles).filter(isOther), "quantiles"]);

function drawDiagram() {
  const { measure, margin } = byId("controls").elements;
  const diagram = withMarkup(byId("diagram"), chosenCurve()[measure.value]);
  for (const layer of switchedOff) diagram.querySelector(`[class="${layer}"]`)?.remove();
  const line = diagram.querySelector(".curve > path");
  if (!line || !(margin.valueAsNumber > 0)) return;
  // A margin in true strain shifts the line. In engineering strain it scales the line towards -100 %.
  const [zero, scale] = ["zero", "scale"].map((name) => Number(line.ownerSVGElement.dataset[name])),
    kept = measure.value === "true" ? 1 : Math.exp(-margin.valueAsNumber),
    shift = measure.value === "true" ? scale * margin.valueAsNumber : (1 - kept) * (zero + scale);
  line.after(fill(line.cloneNode(), { class: "margin", transform: `matrix(1 0 0 ${kept} 0 ${shift})`, "stroke-dasharray": "2 3" }, []));
}

function layerSwitch([name, words, symbol]) {
  const box = html("input", { type: "checkbox", name, ...(!switchedOff.has(name) && { checked: "" }) });
  box.addEventListener("input", () => switchedOff[box.checked ? "delete" : "add"](name));
  const picture = withMarkup(svg("svg", { class: "key", viewBox: "-13 -5 26 10" }), symbol);
  return html("label", { title: words }, box, picture, name in styles ? name : words);
}

/** `changed` is called now, and whenever another method comes to the front. */
function setUpDiagram(changed) {
  const choice = (name, options) => html("select", { name }, options.map((words) => html("option", {}, words)));
  const [main, others] = [html("fieldset"), html("fieldset")];
  const form = fill(byId("controls"), {}, [
    html("label", {}, "Main method shown", choice("chosen", [...new Set([result.summary.method, ...Object.keys(data.curves)])])),
    main,
    folded(
      "Other methods and views",
      others,
      html("label", {}, "Strain", choice("measure", ["true", "engineering"])),
      html("label", {}, "Safety margin in true major strain", html("input", { type: "number", name: "margin", value: 0, min: 0, max: 0.5, step: 0.01 })),
    ),
  ]);
  const choose = () => {
    const layers = (chosenCurve().layers ?? []).filter(([name]) => !name.startsWith("curve"));
    main.replaceChildren(...layers.filter(([name]) => !isOther(name)).map(layerSwitch));
    others.replaceChildren(...layers.filter(([name]) => isOther(name)).map(layerSwitch));
    changed();
  };
  form.elements.chosen.addEventListener("input", choose);
  form.addEventListener("input", drawDiagram);
  form.addEventListener("submit", (event) => event.preventDefault());
  choose();
  drawDiagram();
}
