// One rater's marks. Each change goes into the browser's storage at once, so closing the page loses nothing.

const storage = (() => {
  const memory = new Map();
  const attempt = (action) => {
    try {
      return action();
    } catch {
      byId("forgetful").hidden = false;
      return null;
    }
  };
  const keyOf = (parts) => JSON.stringify(["neckline-labels", ...parts]);
  return {
    get: (parts) =>
      JSON.parse(attempt(() => localStorage.getItem(keyOf(parts))) ?? memory.get(keyOf(parts)) ?? "null"),
    set(parts, value) {
      memory.set(keyOf(parts), JSON.stringify(value));
      attempt(() => {
        // A write that fails must not leave the old value to be read.
        localStorage.removeItem(keyOf(parts));
        localStorage.setItem(keyOf(parts), JSON.stringify(value));
      });
    },
  };
})();

/** Marks are kept by rater and by the specimen's content, so nobody sees another's, or those of another test. */
class Notebook {
  constructor(rater) {
    this.rater = rater;
  }

  /** Null if the specimen is not labelled; without any mark if it stays homogeneous. */
  marksOf(specimen) {
    return storage.get(["marks", this.rater, specimen.name, specimen.sha256]);
  }
  put(specimen, marks) {
    storage.set(["marks", this.rater, specimen.name, specimen.sha256], marks);
    storage.set(["raters"], [...new Set([...(storage.get(["raters"]) ?? []), this.rater])]);
  }

  /** Sets a mark, or removes it if it is there. Returns an objection if the classes would be out of order. */
  toggle(specimen, index, stage) {
    const { name, words } = marked[index],
      { [name]: before, ...marks } = this.marksOf(specimen) ?? {};
    if (before !== stage) {
      const other = marked.find((kind, i) => (i < index ? marks[kind.name] >= stage : marks[kind.name] <= stage));
      if (other) {
        const side = marked.indexOf(other) < index ? "after" : "before";
        return `${words} must begin ${side} ${other.words.toLowerCase()}, which is marked at stage ${marks[other.name]}.`;
      }
      marks[name] = stage;
    }
    this.put(specimen, Object.keys(marks).length > 0 ? marks : null);
    return "";
  }

  toggleHomogeneous(specimen) {
    const marks = this.marksOf(specimen);
    if (marks && Object.keys(marks).length > 0) return "Remove this specimen's marks first.";
    this.put(specimen, marks ? null : {});
    return "";
  }

  rows() {
    return data.specimens.flatMap((specimen) => {
      const marks = this.marksOf(specimen);
      return marks ? `${specimen.cell},${marked.map(({ name }) => marks[name] ?? "none")}\n` : [];
    });
  }
  get unsaved() {
    const rows = this.rows();
    return rows.length > 0 && rows.join("") !== storage.get(["saved", this.rater, data.specimens[0].sha256]);
  }

  save() {
    const rows = this.rows().join("");
    if (!rows) return "There are no marks to save yet.";
    // The byte order mark makes a spreadsheet read names as UTF-8.
    const href = URL.createObjectURL(new Blob(["\ufeff", data.head, rows], { type: "text/csv" }));
    html("a", { href, download: `${this.rater}.csv` }).click();
    storage.set(["saved", this.rater, data.specimens[0].sha256], rows);
    return "";
  }
}
