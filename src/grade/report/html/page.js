"use strict";
// The pages show everything without this script. It adds sorting, filtering and stepping through frames.

/**
 * @param {string} label
 * @param {() => void} act
 * @returns {HTMLButtonElement}
 */
function button(label, act) {
  const made = document.createElement("button");
  made.type = "button";
  made.textContent = label;
  made.addEventListener("click", act);
  return made;
}

/**
 * @param {HTMLTableRowElement} row
 * @param {number} column
 * @returns {string}
 */
function key(row, column) {
  return row.cells[column].dataset.key ?? row.cells[column].textContent ?? "";
}

/** @param {HTMLTableElement} table */
function addSorting(table) {
  const headings = [...table.rows[0].cells];
  headings.forEach((heading, column) => {
    const sort = () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const rows = [...table.tBodies[0].rows].sort((a, b) => {
        const [first, second] = [key(a, column), key(b, column)];
        const isFigure = heading.classList.contains("figure");
        return sign * (isFigure ? Number(first) - Number(second) : first.localeCompare(second));
      });
      table.tBodies[0].append(...rows);
    };
    heading.replaceChildren(button(heading.textContent ?? "", sort));
  });
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLInputElement} filter
 * @param {HTMLElement} shown
 */
function addFiltering(table, filter, shown) {
  const rows = [...table.tBodies[0].rows];
  const apply = () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const row of rows) {
      row.hidden = ![0, 2, 3, 4].some((column) => key(row, column).toLowerCase().includes(wanted));
    }
    shown.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };
  filter.addEventListener("input", apply);
  filter.closest(".controls")?.removeAttribute("hidden");
  apply();
}

/** @param {HTMLElement} holder */
function addStepping(holder) {
  const frames = [...holder.querySelectorAll(".frame")];
  if (frames.length < 2) {
    return;
  }
  const slider = document.createElement("input");
  const label = document.createElement("output");
  Object.assign(slider, { type: "range", min: "0", max: String(frames.length - 1), ariaLabel: "Frame" });
  /** @param {number} wanted */
  const show = (wanted) => {
    slider.value = String(wanted);
    const at = Number(slider.value);
    frames.forEach((frame, index) => frame.toggleAttribute("hidden", index !== at));
    const differs = frames[at].hasAttribute("data-differs") ? ", which differs" : "";
    label.textContent = `Frame ${at + 1} of ${frames.length}${differs}`;
  };
  /** @param {number} step */
  const move = (step) => () => show(Number(slider.value) + step);
  slider.addEventListener("input", move(0));
  const controls = document.createElement("p");
  controls.className = "controls";
  controls.append(button("Previous", move(-1)), button("Next", move(1)), slider, label);
  holder.prepend(controls);
  show(Number(holder.dataset.first));
}

const [table, filter, shown] = ["students", "filter", "shown"].map((id) => document.getElementById(id));
if (table instanceof HTMLTableElement && filter instanceof HTMLInputElement && shown) {
  addSorting(table);
  addFiltering(table, filter, shown);
}
for (const holder of document.querySelectorAll(".frames")) {
  if (holder instanceof HTMLElement) {
    addStepping(holder);
  }
}
