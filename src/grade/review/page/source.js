// The source, with the teacher's comments under their lines.

import { actions, button, fill, form, make, section } from "./dom.js";
import { decide } from "./store.js";

/** @import {Listing, Student} from "./api.js" */

/** How far each key moves the chosen line. */
const MOVES = new Map([
  ["ArrowUp", -1],
  ["ArrowDown", 1],
  ["PageUp", -20],
  ["PageDown", 20],
  ["Home", -Infinity],
  ["End", Infinity],
]);

/**
 * @param {Listing} listing
 * @param {() => Student} current
 */
function linesOf({ path, lines }, current) {
  const element = make("div", {
    className: "listing",
    tabIndex: 0,
    role: "group",
    ariaLabel: `${path}. Arrows pick a line, and Enter comments on it`,
  });
  let chosen = 0;
  /** @param {number} at */
  const choose = (at) => {
    rows[chosen]?.classList.remove("chosen");
    chosen = Math.max(0, Math.min(at, rows.length - 1));
    rows[chosen]?.classList.add("chosen");
  };
  const comment = () => {
    const [line, slot] = [chosen + 1, `comment:${path}:${chosen + 1}`];
    const stored = () => current().decisions.find((decision) => decision.slot === slot)?.choice.text ?? "";
    const input = make("input", { defaultValue: stored(), ariaLabel: `Comment on line ${line}`, maxLength: 2000 });
    const close = () => {
      editor.remove();
      element.focus();
    };
    /** @returns {Promise<void> | void} */
    const save = () => {
      const text = input.value.trim();
      if (stored() !== input.defaultValue) {
        input.defaultValue = stored();
        throw new Error("This line's comment was changed elsewhere, so nothing was saved. Save again to replace it.");
      }
      const edit = text ? { set: { kind: "comment", file: path, line, text } } : { remove: slot };
      return text === stored() ? close() : decide([current().entry], [edit], close);
    };
    const editor = Object.assign(form(save, actions(input, make("button", {}, "Comment"), button("Cancel", close))), {
      className: "remark",
    });
    editor.onkeydown = (event) => {
      if (event.key === "Escape") {
        event.stopPropagation();
        close();
      }
    };
    rows[chosen]?.after(editor);
    input.focus();
    input.select();
  };
  const rows = lines.map((pieces, at) => {
    const onclick = () => {
      choose(at);
      comment();
    };
    const code = make(
      "span",
      {},
      pieces.map(([colour, text]) => (colour === "plain" ? text : make("span", { className: colour }, text))),
    );
    // A line that wraps goes on to the right of its own indentation, which in Python has a meaning.
    const indent = Math.min((code.textContent ?? "").search(/[^ ]|$/) + 2, 28);
    Object.assign(code.style, { paddingLeft: `${indent}ch`, textIndent: `-${indent}ch` });
    return make(
      "div",
      { className: "code" },
      make("span", { className: "at", title: "Comment on this line", onclick }, String(at + 1)),
      code,
    );
  });
  element.onkeydown = (event) => {
    const by = MOVES.get(event.key);
    if (event.target === element && (by || event.key === "Enter")) {
      event.preventDefault();
      by ? choose(chosen + by) : comment();
      rows[chosen]?.scrollIntoView({ block: "nearest" });
    }
  };
  const showComments = () => {
    element.querySelectorAll("p.remark").forEach((old) => old.remove());
    for (const { choice, stale } of current().decisions.filter((decision) => decision.choice.file === path)) {
      rows[(choice.line ?? 0) - 1]?.after(
        make("p", { className: "remark" }, choice.text, stale && " (on the earlier version)"),
      );
    }
  };
  choose(0);
  return { element: fill(element, rows), showComments };
}

/** @param {Student} student */
function whyNoSource({ is_absent: isAbsent, is_kept: isKept, other_files: others }) {
  if (isAbsent || isKept) {
    return isAbsent || !others.length ? "Nothing was handed in." : "No source was handed in.";
  }
  return "The source is not kept here. If it can be read, running grade class again with this --out keeps it.";
}

/**
 * @param {(path: string) => unknown} open Shows another file.
 * @param {() => Student} current
 */
export function sourcePanel(open, current) {
  const [tabs, body, foot] = [actions(), make("div"), make("p", { className: "quiet" })];
  /** @type {{key: string, element: HTMLElement, showComments: () => void} | undefined} */
  let shown;
  const draw = () => {
    const student = current();
    const { listing, files, program, entry, other_files: others } = student;
    const hadFocus = tabs.contains(document.activeElement);
    const tab = (/** @type {{path: string}} */ { path }) =>
      button(path === program && files.length > 1 ? `${path} (graded)` : path, () => open(path), {
        ariaPressed: String(path === listing?.path),
      });
    const canChoose =
      listing &&
      listing.path !== program &&
      files.length > 1 &&
      files.some((file) => file.path === listing.path && file.can_start);
    fill(
      tabs,
      files.map(tab),
      canChoose && button("Grade this file", () => decide([entry], [{ set: { kind: "file", path: listing.path } }])),
    );
    if (hadFocus) {
      tabs.querySelector(/** @type {"button"} */ ("[aria-pressed=true]"))?.focus();
    }
    // The lines stay while they are the same, and with them the scrolling and a comment that is being written.
    const key = JSON.stringify(listing);
    if (key !== shown?.key) {
      shown = listing ? { key, ...linesOf(listing, current) } : undefined;
      fill(body, shown?.element ?? make("p", {}, whyNoSource(student)));
    }
    shown?.showComments();
    fill(
      foot,
      listing?.is_cut && "The rest is under sources/. ",
      others.length > 0 && `Also handed in: ${others.join(", ")}.`,
    );
  };
  const element = Object.assign(section("Source", tabs, body, foot), { className: "source" });
  return { element, draw, focus: () => shown?.element.focus() };
}
