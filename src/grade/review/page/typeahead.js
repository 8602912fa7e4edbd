// Keys that are pressed while the page waits for the server take effect afterwards, in order, where they were meant to.

import { say } from "./dom.js";

/** @typedef {{key: string, ctrlKey?: boolean, shiftKey?: boolean} | {pasted: string}} Press */

/** @type {Press[]} */
const waiting = [];
/** How many pieces of work the keys wait for. */
let holds = 0;

const HELD_KEYS = ["Enter", "Backspace", "Delete", "Tab", "Escape", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];

const isHolding = () => holds > 0 || waiting.length > 0;

/** @param {Press} press */
function textOf(press) {
  return "pasted" in press ? press.pasted : [...press.key].length === 1 ? press.key : "";
}

/** @param {Press[]} presses */
function spelt(presses) {
  return presses.map((press) => ("key" in press && press.key === "Enter" ? " ⏎ " : textOf(press))).join("");
}

/**
 * @param {Element} from
 * @param {number} by
 */
function moveFocus(from, by) {
  const all = [...document.querySelectorAll("input, select, button, summary, a[href], [tabindex='0']")];
  const reachable = all.filter((each) => each === from || (each.checkVisibility() && !each.matches(":disabled")));
  const next = reachable[reachable.indexOf(from) + by];
  if (next instanceof HTMLElement) {
    next.focus();
  }
  if (next instanceof HTMLInputElement) {
    next.select();
  }
}

/**
 * Does to a field what the browser does for a real key.
 * @param {HTMLInputElement} input
 * @param {Press} press
 */
function edit(input, press) {
  const [start, end] = [input.selectionStart ?? 0, input.selectionEnd ?? 0];
  const key = "key" in press ? press.key : "";
  const step = start === end ? 1 : 0;
  if (key === "Enter") {
    input.form?.requestSubmit();
  } else if (key === "ArrowLeft" || key === "ArrowRight") {
    const caret = key === "ArrowLeft" ? Math.max(start - step, 0) : end + step;
    input.setSelectionRange(caret, caret);
  } else if (key === "Backspace" || key === "Delete" || textOf(press)) {
    const from = key === "Backspace" ? Math.max(start - step, 0) : start;
    input.setRangeText(textOf(press), from, key === "Delete" ? end + step : end, "end");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

/**
 * Returns whether the press had a place to go.
 * @param {Press} press
 */
function replay(press) {
  const target = document.activeElement ?? document.body;
  const event = "key" in press && new KeyboardEvent("keydown", { ...press, bubbles: true, cancelable: true });
  if (event && !target.dispatchEvent(event)) {
    return true;
  } else if (event && event.key === "Tab") {
    moveFocus(target, event.shiftKey ? -1 : 1);
  } else if (target instanceof HTMLInputElement && target.selectionStart !== null && !target.readOnly) {
    edit(target, press);
  } else {
    return !textOf(press);
  }
  return true;
}

function replayWaiting() {
  /** @type {Press[]} */
  const strays = [];
  for (let press; holds === 0 && (press = waiting.shift());) {
    if (!replay(press)) {
      strays.push(press);
    }
  }
  if (strays.length) {
    say(`No field was open for what you typed, so it was not saved: ${spelt(strays)}`, true);
  }
}

/**
 * Does `work`, and keeps the keys that are pressed until it is done. If it fails, they were meant for a place that was
 * never reached, so the error spells them out instead.
 * @param {() => unknown} work
 */
export async function holdingKeys(work) {
  holds += 1;
  try {
    await work();
  } catch (error) {
    const typed = spelt(waiting.splice(0)).trim();
    const cause = error instanceof Error ? error.message : String(error);
    throw typed ? new Error(`${cause} (What you typed next was not entered: ${typed})`) : error;
  } finally {
    holds -= 1;
    // The form that started the work is free again by then.
    setTimeout(replayWaiting);
  }
}

addEventListener(
  "keydown",
  (event) => {
    const { key, shiftKey } = event;
    const ctrlKey = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    const isHeld = ctrlKey ? key === "Enter" : HELD_KEYS.includes(key) || [...key].length === 1;
    if (event.isTrusted && isHolding() && isHeld && !event.isComposing) {
      event.preventDefault();
      event.stopImmediatePropagation();
      waiting.push({ key, ctrlKey, shiftKey });
    }
  },
  { capture: true },
);

addEventListener(
  "paste",
  (event) => {
    if (isHolding()) {
      event.preventDefault();
      waiting.push({ pasted: event.clipboardData?.getData("text") ?? "" });
    }
  },
  { capture: true },
);
