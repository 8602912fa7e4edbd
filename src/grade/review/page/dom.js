// Makes elements. Text goes in only as text nodes, so nothing that a student wrote can become markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

/**
 * Gives `element` these children in place of its own.
 * @template {Element} Kind
 * @param {Kind} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const all = document.createDocumentFragment();
  children.flat().forEach((child) => child && all.append(child));
  element.replaceChildren(all);
  return element;
}

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) {
    throw new Error(`the page has no #${id}`);
  }
  return found;
}

/**
 * Says something at the foot of the page.
 * @param {string} text
 */
export function say(text, isBad = false) {
  Object.assign(byId("message"), { textContent: text, className: isBad ? "bad" : "" });
}

/**
 * Does `work`, and says so if it fails.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    say(error instanceof Error ? error.message : String(error), true);
  }
}

/**
 * @param {string} label
 * @param {() => unknown} act
 * @param {Partial<HTMLButtonElement>} properties
 */
export function button(label, act, properties = {}) {
  return make("button", { type: "button", onclick: () => attempt(act), ...properties }, label);
}

/**
 * A form that is sent once at a time.
 * @param {(form: HTMLFormElement, event: SubmitEvent) => unknown} act
 * @param {(Child | Child[])[]} children
 */
export function form(act, ...children) {
  const made = make("form", { autocomplete: "off" }, ...children);
  made.onsubmit = async (event) => {
    event.preventDefault();
    if (made.ariaBusy !== "true") {
      made.ariaBusy = "true";
      await attempt(() => act(made, event));
      made.ariaBusy = "false";
    }
  };
  return made;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return make("label", { className: "field" }, label, control);
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function section(title, ...children) {
  return make("section", { ariaLabel: title }, make("h3", {}, title), ...children);
}

/** @param {(Child | Child[])[]} children */
export function actions(...children) {
  return make("p", { className: "actions" }, ...children);
}

/** @param {number | null} value */
export function figure(value) {
  return value === null ? "–" : String(Math.round(value * 100) / 100);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The number in `input`, with a point or a comma.
 * @param {HTMLInputElement} input
 */
export function numberIn(input, isWhole = false) {
  const text = input.value.trim().replace(",", ".");
  if (/^-?[1-9]\d{0,2}\.\d{3}$/.test(text)) {
    input.focus();
    throw new Error(`“${input.value}” could be thousands or a fraction. Use at most two decimals. Nothing was saved.`);
  }
  if (!(isWhole ? /^\d{1,6}$/ : /^-?(\d{1,9}(\.\d*)?|\.\d+)$/).test(text)) {
    input.focus();
    throw new Error(`“${input.value}” is not a ${isWhole ? "whole " : ""}number. Nothing was saved.`);
  }
  return Number(text);
}

/**
 * `text` as a field of one line can hold it.
 * @param {string} text
 */
export function oneLine(text) {
  return text.replace(/\s*\n\s*/g, " ").trim();
}
