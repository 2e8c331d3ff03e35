// Buttons that copy a table for a spreadsheet.

/** A number has a plain minus and that decimal sign. The first column holds names, which stay as they are. */
function copiedCell(words, column, decimalSign) {
  const line = words.replace(/\s+/g, " ").trim();
  if (column > 0 && line === "–") return { line: "", isText: false };
  const number = column > 0 && line.match(/^([+−-]?\d+(?:\.\d+)?)( .*)?$/);
  if (number) {
    const figure = number[1].replace("−", "-").replace("+", "").replace(".", decimalSign);
    if (!number[2]) return { line: figure, isText: false };
    return copiedCell(figure + number[2], 0);
  }
  // A spreadsheet would run a formula, also one in quotes.
  return { line: /^[=+\-@"]/.test(line) ? `'${line}` : line, isText: true };
}

function copyTable(source, decimalSign) {
  const rows = [...source.rows].map((row) =>
    [...row.cells].map((cell, column) => copiedCell(cell.textContent, column, decimalSign)),
  );
  // These attributes keep Excel and LibreOffice from reading a name such as 30-1 as a date.
  const asText = { style: 'mso-number-format:"\\@"', sdnum: "1033;0;@" };
  const markup = html(
    "table",
    {},
    rows.map((cells) => html("tr", {}, cells.map(({ line, isText }) => html("td", isText ? asText : {}, line)))),
  );
  const write = (event) => {
    event.clipboardData.setData("text/plain", rows.map((cells) => cells.map(({ line }) => line).join("\t")).join("\n"));
    event.clipboardData.setData("text/html", markup.outerHTML);
    event.preventDefault();
  };
  // Unlike navigator.clipboard, this also works on a page that an intranet serves without HTTPS.
  document.addEventListener("copy", write);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", write);
  return copied;
}

/** For each table in `node` that has none yet. */
function addCopyButtons(node) {
  for (const source of node.querySelectorAll("table")) {
    if (source.nextElementSibling?.matches(".copy")) continue;
    const outcome = html("span", { role: "status" });
    const button = (decimalSign, words) => {
      const control = html("button", { type: "button" }, words);
      control.onclick = () => {
        outcome.textContent = copyTable(source, decimalSign) ? "Copied" : "The browser does not allow copying";
        setTimeout(() => outcome.replaceChildren(), 3000);
      };
      return control;
    };
    source.after(
      html("div", { class: "copy soft" }, button(".", "Copy with decimal point"), button(",", "Copy with decimal comma"), outcome),
    );
  }
}
