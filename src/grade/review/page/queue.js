// The queue: groups by cause, with what needs a person first.

import { attempt, byId, figure, fill, make, plural } from "./dom.js";
import { store } from "./store.js";

/** @import {Entry} from "./api.js" */
/** @import {Place} from "./store.js" */

/** A group shows this many, so that a large class is drawn as soon as a small one. Its own page shows all. */
const MOST_ROWS = 12;

/**
 * @param {Place} place
 * @param {(string | HTMLElement)[]} children
 */
export function link(place, ...children) {
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (!event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      attempt(() => store.go(place));
    }
  };
  return make("a", { href: `#${new URLSearchParams(place)}`, onclick }, children);
}

/** The letters whose stroke or ligature is no separate accent in Unicode. */
const PLAIN_LETTERS = new Map(Object.entries({ đ: "d", ð: "d", ł: "l", ø: "o", ı: "i", ß: "ss", æ: "ae", œ: "oe" }));

/**
 * `name` in lower case, without accents.
 * @param {string} name
 */
function plain(name) {
  const letters = [...name.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "")];
  return letters.map((letter) => PLAIN_LETTERS.get(letter) ?? letter).join("");
}

/** The students whose names hold what is typed in the search field. */
export function found() {
  const search = byId("search");
  const wanted = search instanceof HTMLInputElement ? plain(search.value.trim()) : "";
  return store.klass.entries.filter((entry) => !wanted || plain(entry.name).includes(wanted));
}

/**
 * @param {Place} place
 * @param {string} label
 * @param {string} count
 * @param {boolean} isCurrent
 */
function row(place, label, count, isCurrent) {
  const made = link(place, make("span", {}, label), make("span", { className: "figure" }, count));
  return Object.assign(made, { ariaCurrent: isCurrent ? "page" : null });
}

/**
 * @param {Entry[]} members
 * @param {Place} here
 */
function groupOf(members, here) {
  const { id, title } = members[0].group;
  const at = members.findIndex((entry) => entry.name === here.student);
  const first = Math.max(0, Math.min(at - MOST_ROWS / 2, members.length - MOST_ROWS));
  const rows = members
    .slice(first, first + MOST_ROWS)
    .map(({ name, score }) => row({ student: name }, name, figure(score), name === here.student));
  if (members.length > MOST_ROWS) {
    rows.push(link({ group: id }, make("span", { className: "quiet" }, `and ${members.length - MOST_ROWS} more`)));
  }
  const list = make(
    "ul",
    { className: "plain" },
    rows.map((row) => make("li", {}, row)),
  );
  return make(
    "section",
    { ariaLabel: title },
    row({ group: id }, title, `(${members.length})`, id === here.group),
    list,
  );
}

/** @param {Place} here */
export function drawQueue(here) {
  /** @type {Map<string, Entry[]>} */
  const groups = new Map();
  for (const entry of found()) {
    groups.get(entry.group.id)?.push(entry) ?? groups.set(entry.group.id, [entry]);
  }
  /** @type {(title: string, isUrgent: boolean) => HTMLElement[]} */
  const part = (title, isUrgent) => {
    const listed = [...groups.values()].filter(([entry]) => entry.group.needs_a_person === isUrgent);
    return listed.length ? [make("h3", {}, title), ...listed.map((members) => groupOf(members, here))] : [];
  };
  fill(
    byId("groups"),
    part("Needs you", true),
    part("Marked", false),
    !groups.size && make("p", {}, "Nobody is called that."),
  );
  byId("groups").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });

  const { assignment, entries, last_step: step } = store.klass;
  const waiting = entries.filter((entry) => entry.group.needs_a_person).length;
  document.title = `${assignment}: review`;
  byId("assignment").textContent = assignment;
  byId("tally").textContent = `${plural(entries.length, "student")}, ${waiting || "none"} waiting for you`;
  Object.assign(byId("undo"), { disabled: !step, title: "Undo the last change on this screen (u)" });
}
