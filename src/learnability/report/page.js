// Sorting, searching, unfolding and printing. Without this script the page still holds everything.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const unfold = (open) => all("details").forEach((fold) => (fold.open = open));
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

function number(text) {
  const value = parseFloat(text.replace("−", "-").replace(/[,<]/g, "").replace("inf", "Infinity"));
  return text.startsWith("<") ? value / 2 : value;
}

function sort(header) {
  const table = header.closest("table");
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  all("th", table).forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = header.classList.contains("number") ? (a, b) => number(a) - number(b) : byName;
  const rows = all("tbody tr", table).map((row) => [row.cells[header.cellIndex].textContent, row]);
  rows.sort(([a], [b]) => (a && b ? sign * compare(a, b) : !a - !b)); // blanks go last
  rows.forEach(([, row]) => table.tBodies[0].append(row));
}

function search(text) {
  const wanted = text.trim().toLowerCase();
  const has = (row) => [...row.cells].some((cell) => cell.textContent.toLowerCase().includes(wanted));
  all("tbody tr").forEach((row) => (row.hidden = !has(row)));
  document.body.classList.toggle("searching", wanted !== "");
  for (const part of all("details, figure.table")) {
    part.classList.toggle("found", part.querySelector("tbody tr:not([hidden])") !== null);
  }
  if (wanted) all("details.found").forEach((fold) => (fold.open = true));
  const count = all("tbody tr:not([hidden])").length;
  document.querySelector("output").value = wanted ? `Rows found: ${count}` : "";
}

// A browser repeats only plain headers on each page, and shrinks the whole report to fit its widest
// table. So each table is printed as plain copies, each with as many columns as fit.
const PAPER_WIDTH = 640; // pixels within the margins of A4, less a little

function copyForPaper(table) {
  const whole = table.cloneNode(true);
  whole.className = "paper";
  all("button", whole).forEach((button) => button.replaceWith(...button.childNodes));
  whole.style.width = "min-content";
  table.after(whole);
  const headers = all("th", whole);
  const widths = headers.map((header) => header.getBoundingClientRect().width);
  whole.style.width = "";
  const width = (columns) => columns.reduce((sum, column) => sum + widths[column], 0);
  const naming = [0]; // the first columns say which row it is, so every part has them
  for (let next = 1; next < widths.length && !headers[next].classList.contains("number"); next++) {
    if (width([...naming, next]) > PAPER_WIDTH / 2) break;
    naming.push(next);
  }
  const parts = [[...naming]];
  for (let column = naming.length; column < widths.length; column++) {
    if (width([...parts.at(-1), column]) > PAPER_WIDTH) parts.push([...naming]);
    parts.at(-1).push(column);
  }
  whole.replaceWith(
    ...parts.map((columns) => {
      const part = whole.cloneNode(true);
      all("tr", part).forEach((row) => row.replaceChildren(...columns.map((n) => row.cells[n])));
      return part;
    }),
  );
}

function beforePrinting() {
  afterPrinting();
  search("");
  unfold(true);
  all("figure.table table").forEach(copyForPaper);
}

function afterPrinting() {
  all("table.paper").forEach((copy) => copy.remove());
  search(document.querySelector("#search").value);
}

for (const header of all("table.sortable th")) {
  const button = document.createElement("button");
  button.append(...header.childNodes);
  button.addEventListener("click", () => sort(header));
  header.append(button);
}

const watcher = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    target.parentElement.classList.toggle("overflows", target.scrollWidth > target.clientWidth + 1);
  }
});
all(".scroll").forEach((box) => watcher.observe(box));

document.querySelector("#tools").hidden = false;
document.querySelector("#search").addEventListener("input", (event) => search(event.target.value));
document.querySelector("#unfold").addEventListener("click", () => {
  unfold(all("details").some((fold) => !fold.open));
});
addEventListener("beforeprint", beforePrinting);
addEventListener("afterprint", afterPrinting);
