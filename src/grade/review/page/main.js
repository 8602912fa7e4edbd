// Which screen is shown, and the keys that work on all of them.

import { attempt, byId, fill, make, say } from "./dom.js";
import { finishScreen } from "./finish.js";
import { groupScreen } from "./group.js";
import { drawQueue, found } from "./queue.js";
import { change, poll, store } from "./store.js";
import { studentScreen } from "./student.js";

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
  history.replaceState(null, "", `#${new URLSearchParams(place)}`);
  unfoldQueue(false);
  drawQueue(here);
  fill(byId("screen"), screen.element).scrollTop = 0;
  byId("screen").focus();
}

store.go = async (place) => (!screen.isDirty() || confirm("What you typed is not saved. Leave it?")) && show(place);

store.move = async (by) => {
  const at = order.findIndex((entry) => entry.name === here.student || entry.group.id === here.group);
  // From a group, the next student is its first.
  const from = here.group && by > 0 ? at - 1 : at;
  const entry = (by > 0 ? order.slice(from + 1) : order.slice(0, Math.max(from, 0)).reverse()).find(({ name }) =>
    exists({ student: name }),
  );
  return entry || by > 0 ? store.go(entry ? { student: entry.name } : { finish: "" }) : say("This is the first.");
};

store.changed = async () => {
  drawQueue(here);
  await (exists(here) ? screen.refresh() : show(firstPlace()));
};

function undo() {
  const step = store.klass.last_step;
  return step ? change("undo", { step: step.number }) : say("There is nothing to undo.");
}

function showKeys() {
  const dialog = byId("keys");
  return dialog instanceof HTMLDialogElement && dialog.showModal();
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  j: () => store.move(1),
  k: () => store.move(-1),
  u: undo,
  f: () => store.go({ finish: "" }),
  "?": showKeys,
  "/": () => {
    unfoldQueue(true);
    byId("search").focus();
  },
};

/** Keys take effect in order, each on the screen that the one before it led to. */
let pressed = Promise.resolve();

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isField = target instanceof HTMLInputElement && !["checkbox", "range", "file"].includes(target.type);
  if (event.ctrlKey || event.metaKey || event.altKey || byId("keys").hasAttribute("open")) {
    return;
  } else if (key === "Escape") {
    byId("screen").focus({ preventScroll: true });
  } else if (!isField && key.length === 1 && "jkuf?/mpnsrtegyx".includes(key)) {
    event.preventDefault();
    pressed = pressed.then(() => attempt(() => (KEYS[key] ?? screen.keys[key])?.()));
  }
});

const search = byId("search");
search.oninput = () => drawQueue(here);
search.onkeydown = (event) => {
  const [first] = found();
  if (event.key === "Enter" && first && search instanceof HTMLInputElement) {
    search.value = "";
    attempt(() => store.go({ student: first.name }));
  }
};
byId("back").onclick = () => attempt(KEYS.k);
byId("on").onclick = () => attempt(KEYS.j);
byId("undo").onclick = () => attempt(undo);
byId("finish").onclick = () => attempt(KEYS.f);
byId("show-keys").onclick = showKeys;
byId("show-queue").onclick = () => unfoldQueue(!byId("queue").classList.contains("open"));
addEventListener("beforeunload", (event) => screen.isDirty() && event.preventDefault());

/** @returns {Place} */
const placeInAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
addEventListener("hashchange", () => attempt(() => store.go(placeInAddress())));

let polled = 0;
setInterval(async () => {
  if (Date.now() - polled >= (byId("regrade").hidden ? POLL_AT_REST : POLL_WHILE_REGRADING)) {
    polled = Infinity;
    await poll().catch((error) => Object.assign(byId("trouble"), { hidden: false, textContent: error.message }));
    polled = Date.now();
  }
}, POLL_WHILE_REGRADING);
await attempt(() => show(placeInAddress()));
