const grid = document.getElementById("grid");
const order = new Intl.Collator(undefined, { numeric: true });

function compare(first, second) {
  if (first.dataset.sort !== undefined) return first.dataset.sort - second.dataset.sort;
  return order.compare(first.textContent, second.textContent);
}

grid.tHead.addEventListener("click", (event) => {
  const heading = event.target.closest("th");
  if (!heading) return;
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  grid.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const column = heading.cellIndex;
  const rows = [...grid.tBodies[0].rows];
  rows.sort((first, second) => sign * compare(first.cells[column], second.cells[column]));
  grid.tBodies[0].replaceChildren(...rows);
});
