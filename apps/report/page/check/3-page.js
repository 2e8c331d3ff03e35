// The controls of the part, and the list of hot spots. Whatever comes from the data goes in as text, never as markup.

function html(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function followPointer(scene, redraw) {
  const { canvas } = scene;
  let last;
  canvas.onpointerdown = (event) => {
    last = event;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointerup = canvas.onpointercancel = () => (last = null);
  canvas.onpointermove = (event) => {
    if (!last) return;
    const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY].map((way) => way / canvas.clientWidth);
    if (event.shiftKey || event.buttons > 1) scene.move(x * canvas.width, y * canvas.width);
    else scene.turn(4 * x, 4 * y);
    last = event;
    redraw();
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    scene.zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2);
    redraw();
  };
  canvas.onkeydown = (event) => {
    const turn = { ArrowLeft: [-0.2, 0], ArrowRight: [0.2, 0], ArrowUp: [0, -0.2], ArrowDown: [0, 0.2] }[event.key];
    const zoom = { "+": 1.2, "-": 1 / 1.2 }[event.key];
    if (!turn && !zoom) return;
    event.preventDefault();
    if (turn) scene.turn(...turn);
    else scene.zoom(zoom);
    redraw();
  };
}

function showPart(figure, view) {
  const canvas = html("canvas", { width: 1100, height: 860, tabIndex: 0, ariaLabel: "The part" });
  const scene = new Scene(canvas, meshOf(view), view.spots);
  const legend = html("div", { className: "keys" });
  let frame = 0;
  const redraw = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => scene.draw());
  };
  const colourBy = (name) => {
    const { keys, keyOf } = colourings[name](scene.mesh);
    const [cellKeys, colours] = [scene.mesh.classes.map((_, cell) => keyOf(cell)), keys.map(({ colour }) => rgb(colour))];
    scene.colours = Uint32Array.from(cellKeys, (key) => colours[key]);
    const shown = keys.filter((_, key) => cellKeys.includes(key) || (name !== "Class" && key < keys.length - 1));
    legend.replaceChildren(...shown.map(({ words, colour }) => html("span", {}, html("i", { style: `background: ${colour}` }), words)));
    scene.draw();
  };
  const choices = Object.keys(colourings).map((name, i) =>
    html("label", {}, html("input", { type: "radio", name: "colour", checked: i === 0, onchange: () => colourBy(name) }), name),
  );
  const showWhole = () => {
    scene.reset();
    scene.draw();
  };
  figure.append(
    html("form", { autocomplete: "off" }, html("b", {}, "Colour:"), ...choices, html("button", { type: "button", onclick: showWhole }, "Whole part")),
    canvas,
    legend,
    html("p", { className: "soft" }, view.reduced ? "The part is drawn with fewer points. Each place shows its worst one." : ""),
    html("p", { className: "soft how" }, "Drag to turn the part, and drag with Shift to move it. The wheel zooms. Click a hot spot below to see it."),
  );
  figure.hidden = false;
  followPointer(scene, redraw);
  colourBy("Class");
  return scene;
}

const scene = data.view && showPart(document.getElementById("part"), data.view);
const spotRows = [...document.querySelectorAll("#spots tr:has(td)")];

function selectSpot(index, turn) {
  spotRows.forEach((row, i) => (row.ariaSelected = i === index));
  document.querySelectorAll(".paths > g").forEach((path, i) => path.classList.toggle("selected", i === index));
  if (!scene) return;
  scene.selected = index;
  if (turn && scene.spots[index]) scene.face(scene.spots[index]);
  scene.draw();
  if (turn) scene.canvas.scrollIntoView({ block: "nearest" });
}

spotRows.forEach((row, index) => {
  row.tabIndex = 0;
  row.onclick = () => selectSpot(index, true);
  row.onkeydown = (event) => event.key === "Enter" && selectSpot(index, true);
});
selectSpot(0, false);
document.body.setAttribute("data-ready", "");
