// The class as this page knows it, and the one way in which the page changes it.

import { call, Conflict } from "./api.js";
import { byId, plural, say } from "./dom.js";

/** @import {Class, Edit, Entry, Status, Step} from "./api.js" */
/** @typedef {{student?: string, group?: string, finish?: string}} Place */

/**
 * @typedef {object} Screen
 * @property {HTMLElement} element
 * @property {() => Promise<void>} refresh Shows the class as it is now, and keeps what is being typed.
 * @property {() => boolean} isDirty Whether something is typed and not saved.
 * @property {Record<string, () => unknown>} keys
 * @property {() => void} [leave]
 * @property {() => Step | null} [lastStep] The latest change that it shows, if it does not show them all.
 */

export const store = {
  /** @type {Class} */
  klass: await call("class"),
  /** How many regrades this page has told of. */
  regrades: 0,
  /** How often the class has been read anew, which is how the changes of others arrive. */
  reloads: 0,
  /** What `main.js` does when the class has changed. */
  changed: async () => {},
  /** @type {(place: Place) => Promise<unknown>} */
  go: async () => {},
  /** @type {() => Promise<unknown>} Goes to the next student who is to be marked. */
  goOn: async () => {},
};

/** @type {Intl.Collator["compare"]} */
const compare = new Intl.Collator(undefined, { numeric: true }).compare;

/**
 * @param {Entry} one
 * @param {Entry} other
 */
function byPlace(one, other) {
  return one.group.rank - other.group.rank || compare(one.group.id, other.group.id) || compare(one.name, other.name);
}

store.klass.entries.sort(byPlace);

export async function reload() {
  store.klass = await call("class");
  store.reloads += 1;
  store.klass.entries.sort(byPlace);
  await store.changed();
}

/** @param {Status} status */
function showStatus({ regrade, regrades, trouble }) {
  Object.assign(byId("trouble"), { hidden: !trouble, textContent: trouble });
  byId("regrade").hidden = regrade.state !== "running";
  const bar = byId("regrade").querySelector("progress");
  if (regrade.state === "running" && bar) {
    byId("regrade-count").textContent = regrade.total ? `Regrading: ${regrade.done} of ${regrade.total}` : "Regrading";
    regrade.total ? Object.assign(bar, { max: regrade.total, value: regrade.done }) : bar.removeAttribute("value");
  } else if (regrade.state === "done" && regrades > store.regrades) {
    const { changes } = regrade;
    say(
      changes.length ? `Regraded ${plural(changes.length, "student")}. ${changes.join("; ")}.` : "It affects nobody.",
    );
  } else if (regrade.state === "failed" && regrades > store.regrades) {
    say(`The regrade failed: ${regrade.cause}`, true);
  }
  store.regrades = regrades;
}

/** Calls that change the class, or ask whether it has changed, take turns, so that none undoes a later one's work. */
let last = Promise.resolve();

/** @param {() => Promise<void>} work */
function inTurn(work) {
  const done = last.then(work);
  last = done.catch(() => {});
  return done;
}

/** Takes in what a regrade, another tab or the command line has done. */
export function poll() {
  return inTurn(async () => {
    const { epoch, status } = await call("status");
    if (epoch !== store.klass.epoch) {
      await reload();
    }
    showStatus(status);
  });
}

/**
 * @param {"decide" | "teach" | "undo" | "redo"} name
 * @param {object} body
 * @param {() => void} saved Called once the change is stored, before the page is drawn again.
 */
export function change(name, body, saved = () => {}) {
  return inTurn(async () => {
    const reply = await call(name, body).catch(async (error) => {
      if (error instanceof Conflict) {
        await reload();
        throw new Error(`${error.message}. The page now shows the change.`);
      }
      throw error;
    });
    saved();
    const { klass } = store;
    if (name === "decide" && reply.epoch === klass.epoch + 1) {
      const names = new Set(reply.entries.map(([changed]) => changed));
      const fresh = reply.entries.flatMap(([, entry]) => entry ?? []);
      const entries = [...klass.entries.filter((entry) => !names.has(entry.name)), ...fresh].sort(byPlace);
      store.klass = { ...klass, entries, epoch: reply.epoch, last_step: reply.last_step };
      await store.changed();
    } else {
      await reload();
    }
    const isNew = name !== "decide" || reply.entries.length > 0;
    const done = `${name === "undo" ? "Undone" : name === "redo" ? "Redone" : "Saved"}: ${reply.what}.`;
    if (reply.kept?.length) {
      say(`${isNew ? done : "Nothing was saved."} What was decided before is kept for ${reply.kept.join(", ")}.`, true);
    } else {
      say(isNew ? done : "That is how it was already.");
    }
    showStatus(reply.status);
  });
}

/**
 * @param {{name: string, version?: string}[]} students Each as it was shown.
 * @param {Edit[]} edits
 * @param {() => void} [saved]
 * @param {boolean} keepsEarlier Whether it yields to what was decided for any of them before.
 */
export function decide(students, edits, saved, keepsEarlier = false) {
  const targets = students.map(({ name, version }) => ({ name, version }));
  return change("decide", { students: targets, edits, keeps_earlier: keepsEarlier }, saved);
}
