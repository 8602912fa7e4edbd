// A run: its input, and its boards or its transcript with any fault marked.

import { call } from "./api.js";
import { actions, attempt, button, fill, make, section } from "./dom.js";

/** @import {Block, Piece, Run, Student, View} from "./api.js" */

/** A board with longer rows is drawn small, so that the expected one and the printed one fit side by side. */
const MOST_FULL_CELLS = 12;

/** @param {Piece} piece */
function pieceOf({ text, differs, is_typed: isTyped }) {
  return isTyped || differs ? make(isTyped ? "kbd" : "mark", {}, text) : text;
}

/** @param {Block} block */
function blockOf({ is_grid: isGrid, rows }) {
  if (!isGrid) {
    return make("div", { className: "line" }, rows[0].map(pieceOf));
  }
  const className = rows[0].length > MOST_FULL_CELLS ? "grid large" : "grid";
  return make(
    "table",
    { className },
    rows.map((row) =>
      make(
        "tr",
        {},
        row.map((cell) => make("td", {}, pieceOf(cell))),
      ),
    ),
  );
}

/**
 * @param {string} title
 * @param {Block[]} blocks
 */
function panel(title, blocks) {
  const nothing = make("div", { className: "line quiet" }, "(nothing)");
  return make("figure", {}, make("figcaption", {}, title), blocks.length ? blocks.map(blockOf) : nothing);
}

/** @param {View} view */
function framesOf({ frames, first }) {
  const holder = make("div", { className: "frame" });
  const label = make("output");
  const slider = make("input", { type: "range", min: "0", max: String(frames.length - 1), ariaLabel: "Frame" });
  /** @param {number} wanted */
  const show = (wanted) => {
    slider.value = String(wanted);
    const { expected, actual, differs } = frames[Number(slider.value)];
    fill(holder, expected && panel("Expected", expected), panel(expected ? "Printed" : "Transcript", actual));
    label.textContent = `Frame ${Number(slider.value) + 1} of ${frames.length}${differs ? ", with the fault" : ""}`;
  };
  /** @param {number} by */
  const move = (by) => () => show(Number(slider.value) + by);
  slider.oninput = move(0);
  show(first);
  const controls = frames.length > 1 && actions(button("Previous", move(-1)), button("Next", move(1)), slider, label);
  return make("div", { className: "frames" }, controls, holder);
}

/** @param {Run} run */
function runOf({ message, view }) {
  if (!view) {
    return [message && make("p", {}, message), make("p", { className: "quiet" }, "This run is not stored.")];
  }
  const errors =
    view.stderr.trim() && make("figure", {}, make("figcaption", {}, "Error messages"), make("pre", {}, view.stderr));
  const shown = make(
    "div",
    { className: "shown", tabIndex: 0, role: "group", ariaLabel: "The run" },
    view.skipped_lines > 0 && make("p", { className: "quiet" }, `From line ${view.skipped_lines + 1}.`),
    make(
      "div",
      { className: "run" },
      view.input.length > 0 && panel("Input", view.input),
      view.frames.length > 0 && framesOf(view),
    ),
    errors,
  );
  // A long transcript opens at its fault, or else at its end, where the program stopped.
  requestAnimationFrame(() => {
    const fault = shown.querySelector("mark")?.getBoundingClientRect().bottom;
    const isTranscript = view.frames.length > 0 && !view.frames[0].expected;
    shown.scrollTop = fault
      ? fault - shown.getBoundingClientRect().bottom + 60
      : Number(isTranscript) * shown.scrollHeight;
  });
  return [message && make("p", {}, message), shown];
}

/** @param {Student} student */
export function runsOf({ entry, runs, advice, passed }) {
  if (!runs.length) {
    return null;
  }
  const holder = make("div");
  const options = runs.map(({ name, verdict }) => make("option", {}, verdict ? `${name}: ${verdict}` : name));
  const picker = make("select", { ariaLabel: "Run" }, options);
  const showChosen = async () => {
    const index = picker.selectedIndex;
    const run = runs[index];
    // The results hold only failing runs. The others are fetched when they are wanted.
    const view = run.view ?? (await call("run", { name: entry.name, case: run.name }));
    if (index === picker.selectedIndex) {
      // The advice speaks of the first run's input.
      fill(holder, index === 0 && advice && make("p", {}, make("b", {}, advice)), runOf({ ...run, view }));
    }
  };
  picker.onchange = () => attempt(showChosen);
  attempt(showChosen);
  return section("Runs", actions(picker, passed && make("span", { className: "quiet" }, passed)), holder);
}
