// Undo takes back only a change that is in view, and Redo makes it again.

import { byId, say } from "./dom.js";
import { change, store } from "./store.js";

/** @import {Step} from "./api.js" */
/** @import {Place, Screen} from "./store.js" */

/** @type {{step: Step, place: Place}[]} What this page has undone, and where. The latest is last. */
const undone = [];

function showRedo() {
  const last = undone.at(-1);
  Object.assign(byId("redo"), { disabled: !last, title: last ? `Redo: ${last.step.what} (U)` : "" });
}

/**
 * @param {Screen} screen
 * @param {Place} here
 */
export async function undo(screen, here) {
  const latest = store.klass.last_step;
  const step = screen.lastStep ? screen.lastStep() : latest;
  if (step) {
    await change("undo", { step: step.number });
    undone.push({ step, place: here });
    showRedo();
  } else if (latest) {
    await store.go({ student: latest.students[0] });
    say(`Nothing was undone. The last change is ${latest.what}; undo again to take it back.`);
  } else {
    say("There is nothing to undo.");
  }
}

/** @param {Place} here */
export async function redo(here) {
  const last = undone.pop();
  showRedo();
  if (!last) {
    return say("There is nothing to redo.");
  }
  if (JSON.stringify(last.place) !== JSON.stringify(here)) {
    await store.go(last.place);
  }
  await change("redo", { step: last.step.number });
}
