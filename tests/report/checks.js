// Run in a report by check_page.py. Gives the faults that it finds.

async function faultsOfPage() {
  await Promise.all(painting);
  const faults = [];
  const expect = (words, holds) => holds === true || faults.push(words);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const set = (control, property, value) => {
    control[property] = value;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const form = byId("controls").elements;

  expect("names make no elements", all("img, b").length === 0);
  expect("names are shown", byId("limits").textContent.includes("<img src=x onerror=alert(1)>-1"));
  expect("the operator is shown", byId("facts").textContent.includes("<\/script><b>Kim"));
  expect("nothing is fetched", performance.getEntriesByType("resource").length === 0);
  expect(
    "hand settings are marked",
    all(".specimen .banner").some((node) => node.textContent.includes("onset is at stage 70")),
  );
  expect("the other curve is drawn", all("#diagram .comparison").length === 1);
  expect(
    "no coordinate is NaN",
    !byId("specimens").innerHTML.includes("NaN") && !/nan/i.test(byId("diagram").innerHTML),
  );

  expect(
    "the diagram and the notices fit the screen",
    ["diagram", "notices"].every((id) => byId(id).lastElementChild.getBoundingClientRect().bottom <= innerHeight),
  );
  expect("one specimen is shown", all(".specimen").filter((node) => node.offsetHeight > 0).length === 1);
  expect("the other methods are folded away", all("#specimen-0 > table tbody tr").length === 4);
  const { stage } = result.specimens[0].methods.network;
  expect(
    "the slider reaches each stage near the onset",
    [-5, -4, -3, -2, -1, 0, 1, 2].every((step) => views[0].stages.includes(stage + step)),
  );

  const box = (selector) => document.querySelector(selector).getBoundingClientRect();
  const [dot, , lastDot] = all("#diagram .curve circle").map((node) => node.getBoundingClientRect());
  const [first, , last] = result.curves.network;
  const slope = (dot.y - lastDot.y) / (lastDot.x - dot.x);
  expect(
    "the scales are equal",
    Math.abs(slope / ((last.major - first.major) / (last.minor - first.minor)) - 1) < 0.05,
  );
  set(form.line_fit, "checked", false);
  expect("a method switches off", all("#diagram .line_fit").length === 0 && all("#diagram .paper").length === 1);
  set(form.chosen, "value", "line_fit");
  expect("the headline follows the curve", byId("facts").textContent.includes(fixed(result.lowest.line_fit.major)));
  set(form.chosen, "value", "network");
  set(form.margin, "value", 0.1);
  const marginFalls = () => box("#diagram .margin").y - box("#diagram .curve > path").y;
  const perStrain = (dot.y - lastDot.y) / (last.major - first.major);
  expect("the margin lies that far below", Math.abs(marginFalls() / perStrain - 0.1) < 0.005);
  set(form.measure, "value", "engineering");
  expect("so it does in engineering strain", marginFalls() > 0);
  expect("the measure switches", byId("diagram").textContent.includes("Major engineering strain"));

  const section = byId("specimen-0"),
    slider = section.querySelector("input[type=range]");
  expect(
    "there are three maps and six charts",
    all("#specimen-0 canvas").length === 3 && all("#specimen-0 .charts figure").length === 6,
  );
  expect("the half that decided is named", section.textContent.split("this decided the onset").length === 2);
  const shown = async (index) => {
    set(slider, "value", index);
    await new Promise((done) => setTimeout(done, 50));
    return [...section.querySelectorAll("canvas")]
      .map((canvas) => canvas.toDataURL())
      .concat(section.querySelector(".charts").innerHTML);
  };
  const early = await shown(0),
    late = await shown(slider.max);
  expect(
    "the slider moves every map and the cursors",
    early.every((picture, i) => picture !== late[i]),
  );
  await shown(12);
  return faults;
}

faultsOfPage();
