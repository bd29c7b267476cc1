/** Sorts and filters. It only moves and hides what the page already holds, and never writes markup. */
export const SCRIPT = `
const order = new Intl.Collator("en", { numeric: true }).compare;

for (const box of document.querySelectorAll(".filterable")) {
  const all = (selector) => [...box.querySelectorAll(selector)];
  const [search, chips, items] = [box.querySelector("input"), all(".filters button"), all("[data-group]")];
  const texts = new Map(items.map((item) => [item, (item.textContent + " " + item.dataset.group).toLowerCase()]));

  const filter = () => {
    const words = search.value.toLowerCase().split(/\\s+/).filter(Boolean);
    const groups = chips.filter((chip) => chip.getAttribute("aria-pressed") === "true").map((chip) => chip.value);
    const isFiltered = words.length + groups.length > 0;
    for (const item of items) {
      const inGroup = groups.length === 0 || groups.includes(item.dataset.group);
      item.hidden = !inGroup || !words.every((word) => texts.get(item).includes(word));
    }
    for (const branch of all(".feature")) {
      branch.hidden = isFiltered && !branch.querySelector("[data-group]:not([hidden])");
      if (isFiltered) branch.open = true;
    }
    const shown = items.filter((item) => !item.hidden).length;
    box.querySelector("output").value = isFiltered ? shown + " of " + items.length : "";
    box.querySelector(".no-match").hidden = shown > 0 || !isFiltered;
  };
  box.querySelector(".filters").hidden = false;
  search.addEventListener("input", filter);
  for (const chip of chips) {
    chip.addEventListener("click", () => {
      chip.setAttribute("aria-pressed", chip.getAttribute("aria-pressed") === "false");
      filter();
    });
  }

  for (const header of all("th")) {
    header.addEventListener("click", () => {
      const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of all("th")) other.removeAttribute("aria-sort");
      header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const keyOf = (row) => row.cells[header.cellIndex].dataset.key ?? row.cells[header.cellIndex].textContent;
      const body = box.querySelector("tbody");
      const sorted = items.map((row) => [keyOf(row), row]).sort(([a], [b]) => sign * order(a, b));
      body.replaceChildren();
      for (const [, row] of sorted) body.append(row);
    });
  }
}

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
`;
