// The source, with the teacher's comments under their lines.

import { download, pictureAddress } from "./api.js";
import { actions, button, fill, form, make, oneLine, section } from "./dom.js";
import { decide } from "./store.js";
import { holdingKeys } from "./typeahead.js";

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

/** The pictures that are shown on the page, by their endings. Any other file is saved, and opens in its own program. */
const PICTURES = new Map(
  Object.entries({ png: "png", jpg: "jpeg", jpeg: "jpeg", gif: "gif", webp: "webp", bmp: "bmp" }),
);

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
    const stored = () => oneLine(current().decisions.find((decision) => decision.slot === slot)?.choice.text ?? "");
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
    const controls = actions(input, make("button", {}, "Comment"), button("Cancel", close));
    const editor = form(() => holdingKeys(save), controls);
    editor.className = "remark";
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
        make(
          "p",
          { className: "remark" },
          choice.text,
          (stale || choice.is_on_earlier_version) && " (on the earlier version)",
        ),
      );
    }
  };
  choose(0);
  const isEmpty = rows.every((row) => !row.lastChild?.textContent?.trim());
  return { element: fill(element, isEmpty ? make("p", {}, "This file is empty.") : rows), showComments };
}

/** @param {Student} student */
function whyNoSource({ is_absent: isAbsent, is_kept: isKept, other_files: others }) {
  if (isAbsent || isKept) {
    return isAbsent || !others.length ? "Nothing was handed in." : "No source was handed in.";
  }
  return "The source is not kept here. If it can be read, running grade class again with this --out keeps it.";
}

/**
 * A file's name, and what it was graded as.
 * @param {string} path
 * @param {Student} student
 */
function labelOf(path, { exercises, program, files }) {
  if (exercises.length) {
    const names = exercises.filter((exercise) => exercise.file === path).map((exercise) => exercise.name);
    return names.length ? `${path} (${names.join(", ")})` : path;
  }
  return path === program && files.length > 1 ? `${path} (graded)` : path;
}

/**
 * The buttons that have the file on show graded. A lab has one for each exercise that the file is not graded as.
 * @param {Student} student
 */
function choiceButtons({ listing, files, program, entry, exercises }) {
  const shown = files.find((file) => file.path === listing?.path);
  if (!shown?.is_code) {
    return [];
  }
  const { path } = shown;
  /** @param {string} [exercise] */
  const choose = (exercise) => decide([entry], [{ set: { kind: "file", path, exercise } }]);
  if (exercises.length) {
    const others = exercises.filter((exercise) => exercise.file !== path);
    return others.map(({ name }) => button(`Grade as ${name}`, () => choose(name), { className: "link" }));
  }
  return path !== program && files.length > 1 && shown.can_start ? [button("Grade this file", () => choose())] : [];
}

/**
 * @param {(path: string) => unknown} open Shows another file.
 * @param {() => Student} current
 */
export function sourcePanel(open, current) {
  const [tabs, body, foot] = [actions(), make("div"), make("p", { className: "quiet" })];
  const picture = make("div");
  /** @type {Map<string, ReturnType<typeof linesOf>>} Each listing that was opened, with any comment that is being written. */
  const opened = new Map();
  /** @type {ReturnType<typeof linesOf> | undefined} */
  let shown;
  /** @param {string} path */
  const openOther = async (path) => {
    const request = { name: current().entry.name, path };
    const kind = PICTURES.get(path.toLowerCase().replace(/.*\./, ""));
    if (kind) {
      fill(picture, make("img", { src: await pictureAddress(request, `image/${kind}`), alt: path }));
    } else {
      await download("file", path.replace(/.*\//, ""), request);
    }
  };
  const draw = () => {
    const student = current();
    const { listing, files, other_files: others } = student;
    const hadFocus = tabs.contains(document.activeElement);
    const tab = (/** @type {{path: string}} */ { path }) =>
      button(labelOf(path, student), () => open(path), { ariaPressed: String(path === listing?.path) });
    fill(tabs, files.map(tab), choiceButtons(student));
    if (hadFocus) {
      tabs.querySelector(/** @type {"button"} */ ("[aria-pressed=true]"))?.focus();
    }
    const key = JSON.stringify(listing);
    if (listing && !opened.has(key)) {
      opened.set(key, linesOf(listing, current));
    }
    // The lines stay while they are the same, and with them the scrolling and the focus.
    if (!shown || shown !== opened.get(key)) {
      shown = opened.get(key);
      fill(body, shown?.element ?? make("p", {}, whyNoSource(student)));
    }
    shown?.showComments();
    fill(
      foot,
      listing?.is_cut && "The rest is under sources/. ",
      others.length > 0 && "Also handed in: ",
      others.flatMap((path, at) => [at ? ", " : "", button(path, () => openOther(path), { className: "link" })]),
    );
  };
  const element = Object.assign(section("Source", tabs, body, foot, picture), { className: "source" });
  const editors = () => [...opened.values()].flatMap((lines) => [...lines.element.querySelectorAll("input")]);
  const isDirty = () => editors().some((input) => input.value !== input.defaultValue);
  return { element, draw, isDirty, focus: () => shown?.element.focus() };
}
