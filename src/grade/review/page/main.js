// Which screen is shown, and the keys that work on all of them.

import { attempt, byId, fill, make, say } from "./dom.js";
import { finishScreen } from "./finish.js";
import { groupScreen } from "./group.js";
import { drawQueue, found } from "./queue.js";
import { poll, store } from "./store.js";
import { studentScreen } from "./student.js";
import { holdingKeys } from "./typeahead.js";
import { redo, undo } from "./undo.js";

/** @import {Place, Screen} from "./store.js" */

/** How often the server is asked for news, in milliseconds. */
const POLL_AT_REST = 1000;
const POLL_WHILE_REGRADING = 150;

/** @type {Place} */
let here = {};
/** @type {Screen} */
let screen = { element: make("div"), refresh: async () => {}, isDirty: () => false, keys: {} };
/** The queue's order on coming here. A student who is decided moves to another group, and the next is still the next. */
let order = store.klass.entries;
/** Counts the screens that were asked for, so that a slow one does not replace a later one. */
let asked = 0;
/** @type {Set<string | undefined>} Whom "Save and next" has left since the teacher last went anywhere by other means. */
let passed = new Set();

/** @param {Place} place */
function exists({ student, group, finish }) {
  return (
    finish !== undefined || store.klass.entries.some((entry) => entry.name === student || entry.group.id === group)
  );
}

/** @returns {Place} */
function firstPlace() {
  const [first] = store.klass.entries;
  return first ? { student: first.name } : { finish: "" };
}

/** @returns {Place} */
function placeInAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Place} place */
function isAddressOf(place) {
  return JSON.stringify(place) === JSON.stringify(placeInAddress());
}

/** @param {boolean} isOpen */
function unfoldQueue(isOpen) {
  byId("queue").classList.toggle("open", isOpen);
  byId("show-queue").ariaExpanded = String(isOpen);
}

/** @param {Place} wanted */
async function show(wanted) {
  const place = exists(wanted) ? wanted : firstPlace();
  const request = ++asked;
  const { student, group } = place;
  const next = await (student ? studentScreen(student) : group ? groupScreen(group) : finishScreen());
  if (request !== asked) {
    return;
  }
  screen.leave?.();
  here = place;
  screen = next;
  order = store.klass.entries;
  passed = new Set();
  const hash = `#${new URLSearchParams(place)}`;
  if (place === wanted && location.hash && !isAddressOf(place)) {
    history.pushState(null, "", hash);
  } else {
    history.replaceState(null, "", hash);
  }
  unfoldQueue(false);
  drawQueue(here);
  fill(byId("screen"), screen.element).scrollTop = 0;
  byId("screen").focus();
}

store.go = async (place) => (!screen.isDirty() || confirm("What you typed is not saved. Leave it?")) && show(place);

/** @param {number} by */
async function move(by) {
  const at = order.findIndex((entry) => entry.name === here.student || entry.group.id === here.group);
  // From a group, the next student is its first.
  const from = here.group && by > 0 ? at - 1 : at;
  const entry = (by > 0 ? order.slice(from + 1) : order.slice(0, Math.max(from, 0)).reverse()).find(({ name }) =>
    exists({ student: name }),
  );
  return entry || by > 0 ? store.go(entry ? { student: entry.name } : { finish: "" }) : say("This is the first.");
}

// A student who is marked moves down the queue, and must not come up again with the mark selected.
store.goOn = async () => {
  const at = order.findIndex((entry) => entry.name === here.student);
  const wasWaiting = order[at]?.group.needs_a_person;
  const left = new Set([...passed, here.student]);
  const current = new Map(store.klass.entries.map((entry) => [entry.name, entry]));
  const next = order.slice(at + 1).find(({ name }) => {
    const entry = current.get(name);
    return entry && !left.has(name) && (!wasWaiting || entry.group.needs_a_person);
  });
  await store.go(next ? { student: next.name } : { finish: "" });
  passed = left;
};

store.changed = async () => {
  drawQueue(here);
  await (exists(here) ? screen.refresh() : show({}));
};

function showKeys() {
  const dialog = byId("keys");
  return dialog instanceof HTMLDialogElement && dialog.showModal();
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  u: () => undo(screen, here),
  U: () => redo(here),
  f: () => store.go({ finish: "" }),
  "?": showKeys,
  "/": () => {
    unfoldQueue(true);
    byId("search").focus();
  },
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isField = target instanceof HTMLInputElement && !["checkbox", "range", "file"].includes(target.type);
  if (event.ctrlKey || event.metaKey || event.altKey || byId("keys").hasAttribute("open")) {
    return;
  } else if (key === "Escape") {
    byId("screen").focus({ preventScroll: true });
  } else if (!isField && key.length === 1 && "jkuUf?/mpnsrtegyx".includes(key)) {
    event.preventDefault();
    // Keys take effect in order, each on the screen that the one before it led to.
    attempt(() => holdingKeys(() => (KEYS[key] ?? screen.keys[key])?.()));
  }
});

const search = byId("search");
search.oninput = () => drawQueue(here);
search.onkeydown = (event) => {
  const [first] = found();
  if (event.key === "Enter" && first && search instanceof HTMLInputElement) {
    search.value = "";
    event.preventDefault();
    attempt(() => holdingKeys(() => store.go({ student: first.name })));
  }
};
byId("back").onclick = () => attempt(KEYS.k);
byId("on").onclick = () => attempt(KEYS.j);
byId("undo").onclick = () => attempt(KEYS.u);
byId("redo").onclick = () => attempt(KEYS.U);
byId("finish").onclick = () => attempt(KEYS.f);
byId("show-keys").onclick = showKeys;
byId("show-queue").onclick = () => unfoldQueue(!byId("queue").classList.contains("open"));
addEventListener("beforeunload", (event) => screen.isDirty() && event.preventDefault());

addEventListener("hashchange", () =>
  attempt(async () => {
    await store.go(placeInAddress());
    // The teacher has chosen to stay with what is not saved.
    if (screen.isDirty() && !isAddressOf(here)) {
      history.pushState(null, "", `#${new URLSearchParams(here)}`);
    }
  }),
);

let polled = 0;
setInterval(async () => {
  if (Date.now() - polled >= (byId("regrade").hidden ? POLL_AT_REST : POLL_WHILE_REGRADING)) {
    polled = Infinity;
    await poll().catch((error) => Object.assign(byId("trouble"), { hidden: false, textContent: error.message }));
    polled = Date.now();
  }
}, POLL_WHILE_REGRADING);
await attempt(() => show(placeInAddress()));
