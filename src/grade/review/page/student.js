// One student on one screen.

import { call } from "./api.js";
import { decidePanel } from "./decide.js";
import { fill, make, section } from "./dom.js";
import { questionPanel } from "./question.js";
import { link } from "./queue.js";
import { runsOf } from "./runs.js";
import { sourcePanel } from "./source.js";
import { store } from "./store.js";
import { teachPanel } from "./teach.js";
import { tryoutPanel } from "./tryout.js";

/** @import {Attempt, Exercise, Hint, Student} from "./api.js" */
/** @import {Screen} from "./store.js" */

/** @param {Student} student */
function headingOf({ entry, mark, max_score: most, reason, penalty, notes, exercises, counted_attempt: counted }) {
  const isFull = entry.score !== null && entry.score >= most;
  return [
    make(
      "div",
      { className: "heading" },
      make("h2", {}, entry.name),
      link({ group: entry.group.id }, entry.group.title),
      make("p", { className: isFull ? "mark full" : "mark" }, entry.score === null ? "No mark yet" : mark),
    ),
    reason && make("p", { className: "notice urgent" }, reason),
    penalty && make("p", { className: "notice" }, penalty),
    counted && make("p", { className: "notice" }, counted),
    notes.length > 0 && make("p", { className: "quiet" }, `${notes.join("; ")}.`),
    exercises.length > 0 && make("ul", { className: "plain", ariaLabel: "Exercises" }, exercises.map(exerciseOf)),
  ];
}

/** @param {Exercise} exercise */
function exerciseOf({ heading, notes }) {
  return make("li", {}, heading, notes.length > 0 && make("span", { className: "quiet" }, ` ${notes.join("; ")}.`));
}

/** @param {Hint} hint */
function hintOf({ text, fix }) {
  const change = fix && make("pre", { ariaLabel: "The change", tabIndex: 0 }, fix.diff);
  return make("div", {}, change, make("p", { className: "quiet" }, `The student is told only this: ${text}`));
}

/** @param {Attempt} attempt */
function attemptOf({ text, finding, source }) {
  const files = source.map(([path, code]) => make("figure", {}, make("figcaption", {}, path), make("pre", {}, code)));
  return make("details", {}, make("summary", {}, text), finding && make("p", {}, finding), files);
}

/**
 * @param {string} name
 * @returns {Promise<Screen>}
 */
export async function studentScreen(name) {
  let student = await call("student", { name });
  /** @type {string | undefined} The file that the teacher has asked to see. */
  let file;
  let shownRuns = "";
  const refresh = async () => {
    student = await call("student", { name, file });
    draw();
  };
  /** @param {string} path */
  const open = (path) => {
    file = path;
    return refresh();
  };
  const heading = make("div");
  const runs = make("div");
  const hints = make("div");
  const attempts = make("div");
  const source = sourcePanel(open, () => student);
  const deciding = decidePanel();
  const teaching = teachPanel();
  const asking = questionPanel();
  const tryout = tryoutPanel(() => student);
  const draw = () => {
    const { entry } = student;
    fill(heading, headingOf(student));
    const key = JSON.stringify([student.runs, student.advice, student.passed, student.work]);
    if (key !== shownRuns) {
      shownRuns = key;
      fill(runs, runsOf(student));
    }
    fill(hints, student.hints.length > 0 && section("It passes with this change", student.hints.map(hintOf)));
    fill(attempts, student.attempts.length > 0 && section("Earlier attempts", student.attempts.map(attemptOf)));
    source.draw();
    asking.draw(student);
    deciding.draw({ student, entries: () => [entry], isGroup: false });
    teaching.draw(student);
    tryout.draw();
    tryout.element.hidden = !student.files.some((listed) => listed.can_start);
    teaching.element.hidden = !student.is_kept;
  };
  draw();
  const columns = make(
    "div",
    { className: "columns" },
    source.element,
    make("div", { className: "runs" }, runs, hints, attempts, tryout.element),
    make("div", { className: "decide" }, asking.element, deciding.element, teaching.element),
  );
  const keys = {
    ...deciding.keys,
    ...asking.keys,
    s: source.focus,
    r: () => runs.querySelector("select")?.focus(),
    t: () => tryout.element.hidden || tryout.start(),
    e: teaching.focus,
    g: () => store.go({ group: student.entry.group.id }),
  };
  const isDirty = () => deciding.isDirty() || teaching.isDirty() || source.isDirty();
  return {
    element: make("div", {}, heading, columns),
    refresh,
    keys,
    isDirty,
    leave: tryout.leave,
    lastStep: () => student.last_step,
  };
}
