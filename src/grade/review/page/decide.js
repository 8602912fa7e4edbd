// The form in which points, a note and lateness are decided, for one student or for a group.

import { actions, button, field, figure, fill, form, make, numberIn, oneLine, say, section } from "./dom.js";
import { decide, store } from "./store.js";
import { holdingKeys } from "./typeahead.js";

/** @import {Choice, Decision, Edit, Entry, Part, Student} from "./api.js" */

/**
 * @typedef {object} Subject
 * @property {Student} student The student, or one of the group.
 * @property {() => Entry[]} entries Whom it is for.
 * @property {boolean} isGroup
 */

/**
 * @param {HTMLInputElement} input Its name is its slot.
 * @param {Decision[]} decisions
 * @returns {Choice}
 */
function choiceIn(input, decisions) {
  const [kind] = input.name.split(":", 1);
  switch (kind) {
    case "note":
      return { kind, text: input.value };
    case "days-late":
    case "extension":
      return { kind, days: numberIn(input, true) };
    case "total":
      return { kind, points: numberIn(input), note: decisions.find(({ slot }) => slot === kind)?.choice.note ?? "" };
    default:
      return { kind, id: input.name.slice(kind.length + 1), points: numberIn(input) };
  }
}

/** @param {Subject} subject */
function fieldsOf({ student, isGroup }) {
  const decisions = isGroup ? [] : student.decisions.filter((decision) => !decision.is_disputed);
  const { rubric, late, attempts } = store.klass.terms;
  /** @param {string} slot */
  const input = (slot) => {
    const decided = decisions.find((decision) => decision.slot === slot);
    const granted = slot === "extension" && !isGroup && student.granted_days ? student.granted_days : "";
    const value = decided?.choice.text ?? decided?.choice.days ?? decided?.points ?? granted;
    return make("input", { name: slot, defaultValue: typeof value === "number" ? figure(value) : oneLine(value) });
  };
  /** @type {(slot: string, label: string, beside: string, more?: {text?: string, isShort?: boolean}) => HTMLElement} */
  const row = (slot, label, beside, { text, isShort } = {}) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, label, text && make("small", {}, text)),
      make("td", { className: `figure ${isShort ? "short" : "quiet"}` }, beside),
      make("td", {}, Object.assign(input(slot), { ariaLabel: label, inputMode: "decimal" })),
    );
  /** @param {Part} part */
  const partRow = ({ id, score, max_score: most, is_settled: isSettled }) => {
    // Where the grader has no mark, what a rule lacks may only have gone unread.
    const earned = student.grader_score === null && !isSettled ? "?" : figure(score);
    return row(`rule:${id}`, id, isGroup ? `of ${figure(most)}` : `${earned} / ${figure(most)}`, {
      isShort: !isGroup && score < most,
    });
  };
  const parts = make("table", {}, student.parts.map(partRow));
  const isOpen = decisions.some((decision) => decision.choice.kind === "rule");
  const grader =
    isGroup || student.grader_score === null
      ? ""
      : `Grader: ${figure(student.grader_score)} / ${figure(student.grader_max)}`;
  return [
    make(
      "table",
      {},
      rubric.map(({ id, points, text }) => row(`rubric:${id}`, id, `of ${figure(points)}`, { text })),
    ),
    student.has_rules
      ? parts
      : student.parts.length > 0 && make("details", { open: isOpen }, make("summary", {}, "Points by case"), parts),
    make(
      "table",
      {},
      row("total", "Total", `of ${figure(student.max_score)}`, { text: grader }),
      row("bonus", "Bonus", "+"),
      attempts === "best" &&
        !isGroup &&
        student.attempts.map((_, at) => row(`attempt:${at + 1}`, `Attempt ${at + 1}`, `of ${figure(student.max_score)}`)),
      late && [
        row("days-late", "Days late", "", { text: isGroup ? "0 is on time" : (student.arrival ?? "") }),
        row("extension", "Extension", "days"),
      ],
    ),
    field("Note", Object.assign(input("note"), { maxLength: 2000 })),
  ];
}

/** @param {Subject} subject */
function decisionsOf({ student, entries, isGroup }) {
  /** @param {Decision} decision */
  const item = ({ slot, text, stale, signature, is_disputed: isDisputed, choice }) =>
    make(
      "li",
      {},
      make(
        "span",
        {},
        stale && make("b", { className: "bad" }, "Changed since. "),
        text,
        !isDisputed && signature && make("small", { className: "quiet" }, ` ${signature}`),
      ),
      isDisputed && button("Keep this one", () => decide(entries(), [{ set: choice }]), { className: "link" }),
      button("Remove", () => decide(entries(), [{ remove: slot }]), { className: "link", ariaLabel: `Remove ${slot}` }),
    );
  const has = (/** @type {string[]} */ ...kinds) => student.decisions.some(({ choice }) => kinds.includes(choice.kind));
  const isStale = student.decisions.some((decision) => decision.stale);
  return [
    !isGroup && make("ul", { className: "plain decisions" }, student.decisions.map(item)),
    !isGroup &&
      has("total") &&
      !student.decisions.some((decision) => decision.is_disputed) &&
      has("rule", "rubric") &&
      make("p", { className: "notice" }, "Your total counts, so the separate points do not."),
    isStale && actions(button("Keep my decisions", () => decide(entries(), ["confirm"]))),
  ];
}

export function decidePanel() {
  const [fields, list] = [make("div"), make("div")];
  const inputs = () => [...fields.querySelectorAll("input")];
  const typed = () => inputs().filter((input) => input.value.trim() !== input.defaultValue);
  /** @param {string} selector */
  const focus = (selector) => {
    const input = inputs().find((field) => field.matches(selector));
    input?.closest("details")?.setAttribute("open", "");
    input?.focus();
    input?.select();
  };
  /** @type {Subject | undefined} What the teacher decided on. While they type, only this page's own changes move it on. */
  let seen;
  let seenAt = store.reloads;
  /** @type {Subject | undefined} */
  let latest;

  const next = make("button", { title: "Ctrl+Enter" }, "Save and next");
  const replaces = make("input", { type: "checkbox" });
  const replacing = make("p", {}, make("label", {}, replaces, " Replace what I decided for single students"));
  /** @param {boolean} goesOn */
  const save = async (goesOn) => {
    const subject = seen;
    const slot = inputs().find((field) => field === document.activeElement)?.name;
    if (!subject) {
      return;
    }
    /** @type {Edit[]} */
    const edits = typed().map((input) =>
      input.value.trim()
        ? { set: choiceIn(input, subject.isGroup ? [] : subject.student.decisions) }
        : { remove: input.name },
    );
    const sent = new Map(typed().map((input) => [input.name, input.value]));
    // A field that was changed again during the save still counts as typed.
    const saved = () => {
      for (const input of inputs().filter((field) => sent.get(field.name) === field.value)) {
        input.defaultValue = input.value.trim();
      }
      replaces.checked = false;
    };
    if (edits.length) {
      // Once a refusal has shown what changed, saving again means to replace it.
      await decide(subject.entries(), edits, saved, subject.isGroup && !replaces.checked).finally(
        () => ([seen, seenAt] = [latest, store.reloads]),
      );
    } else {
      say("Nothing is changed.");
    }
    if (goesOn) {
      await store.goOn();
      const same = [...document.querySelectorAll("input")].find((field) => slot && field.name === slot);
      same?.focus();
      same?.select();
    }
  };
  const whole = form(
    (_, event) => holdingKeys(() => save(event.submitter === next)),
    fields,
    replacing,
    actions(make("button", { className: "main" }, "Save"), next),
  );
  whole.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !next.hidden) {
      event.preventDefault();
      whole.requestSubmit(next);
    }
  };

  /** @param {Subject} subject */
  const draw = (subject) => {
    const kept = new Map(typed().map((input) => [input.name, input.value]));
    const focused = inputs().find((field) => field === document.activeElement);
    [latest, next.hidden, replacing.hidden] = [subject, subject.isGroup, !subject.isGroup];
    if (!kept.size || seenAt === store.reloads) {
      [seen, seenAt] = [subject, store.reloads];
    }
    fill(fields, fieldsOf(subject));
    fill(list, decisionsOf(subject));
    inputs().forEach((input) => (input.value = kept.get(input.name) ?? input.value));
    if (focused) {
      const input = inputs().find((field) => field.name === focused.name);
      input?.closest("details")?.setAttribute("open", "");
      input?.focus();
      // The next key must replace or add to just what it would have before.
      if (input?.value === focused.value) {
        input.setSelectionRange(focused.selectionStart, focused.selectionEnd);
      } else {
        input?.select();
      }
    }
  };
  const keys = { m: () => focus("[name=total]"), p: () => focus("*"), n: () => focus("[name=note]") };
  return { element: section("Decide", whole, list), draw, keys, isDirty: () => typed().length > 0 };
}
