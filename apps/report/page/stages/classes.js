// The four failure stages, as both pages show them.

const classes = [
  { name: "homogeneous", words: "Homogeneous", colour: "#9ecae1", guide: "Strain is even over the whole area." },
  {
    name: "diffuse",
    words: "Diffuse necking",
    colour: "#e69f00",
    guide: "Strain becomes uneven, but still grows over a wide area.",
  },
  {
    name: "local",
    words: "Local necking",
    colour: "#882255",
    guide: "Thinning concentrates in a band about one sheet thickness wide.",
  },
  { name: "crack", words: "Crack", colour: "#222222", guide: "The surface breaks, and points are lost." },
];
/** The classes that begin at a mark. */
const marked = classes.slice(1);

const swatch = ({ colour }) => html("span", { class: "swatch", style: `background: ${colour}` });

/** A bar whose parts are as long as each class's count. */
const strip = (counts) =>
  html(
    "div",
    { class: "strip" },
    classes.map(({ colour, words }, i) =>
      html("span", { style: `flex: ${counts[i]}; background: ${colour}`, title: `${words}: ${counts[i]} stages` }),
    ),
  );

/** Stages in each class. `marks` has the first stage of a class by its name, unless it is skipped. */
function classCounts(marks, stages) {
  const ends = marked.reduceRight((later, { name }) => [marks[name] ?? later[0], ...later], [stages]);
  return ends.map((end, i) => end - (ends[i - 1] ?? 0));
}
