// A terminal at which the teacher types into the student's program.

import { call } from "./api.js";
import { actions, attempt, button, fill, form, make, section } from "./dom.js";

/** @import {Student, Tryout} from "./api.js" */

const STATES = { building: "Building…", running: "Running…", waiting: "It waits for a line.", ended: "" };
/** How soon the run is looked at again, in milliseconds, while it works and while it waits. */
const [BUSY, IDLE] = [60, 500];

/** @param {Tryout["pieces"][number]} piece */
function pieceOf({ said, typed, error }) {
  if (typed !== undefined) {
    return make("span", {}, make("kbd", {}, typed), "\n");
  }
  return said ?? make("span", { className: "bad" }, error);
}

/** @param {() => Student} current */
export function tryoutPanel(current) {
  const terminal = make("pre", {
    className: "terminal",
    role: "log",
    ariaLabel: "Terminal",
    tabIndex: 0,
    hidden: true,
  });
  const [line, state] = [make("input", { ariaLabel: "Line to type" }), make("p", { className: "quiet" })];
  const words = make("input", { ariaLabel: "Arguments", placeholder: "Arguments, if any" });
  /** @type {Tryout | undefined} */
  let run;
  /** Calls go one at a time, so that lines arrive in the order in which they were typed. */
  let last = Promise.resolve();
  let timer = 0;

  /**
   * @param {Tryout} now
   * @param {boolean} hasTyped
   */
  const show = (now, hasTyped) => {
    if (now.id !== run?.id || now.pieces.length !== run.pieces.length) {
      fill(terminal, now.pieces.map(pieceOf));
      terminal.hidden = !now.pieces.length;
      terminal.scrollTop = terminal.scrollHeight;
      if (document.activeElement === line) {
        state.scrollIntoView({ block: "nearest" });
      }
    }
    run = now;
    state.textContent = now.how ?? STATES[now.state];
    // The field keeps the focus, or the rest of what was being typed would be taken for the page's keys.
    line.readOnly = now.state === "ended";
    clearTimeout(timer);
    if (now.state !== "ended") {
      timer = setTimeout(() => attempt(() => type()), now.state === "waiting" && !hasTyped ? IDLE : BUSY);
    }
  };
  /** @param {() => Promise<void>} work */
  const inTurn = (work) => {
    const done = last.then(work);
    last = done.catch(() => {});
    return done;
  };
  /** @param {({line: string} | "end-of-input" | "stop")[]} keys */
  const type = (...keys) =>
    inTurn(async () => {
      if (run && run.state !== "ended") {
        const before = run;
        const ended = (/** @type {Error} */ error) => ({
          ...before,
          state: /** @type {const} */ ("ended"),
          how: error.message,
        });
        show(await call("type", { id: run.id, keys }).catch(ended), keys.length > 0);
      }
    });
  /** The file on show if it is a program, and else the one that was graded. */
  const fileToRun = () => {
    const { program, listing, files } = current();
    return files.some((each) => each.can_start && each.path === listing?.path) ? listing?.path : program;
  };
  const which = make("span", { className: "quiet" });
  const draw = () => fill(which, fileToRun());
  const start = () => {
    const { entry, program } = current();
    const file = fileToRun() === program ? undefined : fileToRun();
    keyboard.hidden = line.readOnly = false;
    line.focus();
    return inTurn(async () => show(await call("try", { name: entry.name, file, arguments: words.value }), false));
  };
  const send = () => {
    const typed = line.value;
    line.value = "";
    attempt(() => type({ line: typed }));
  };
  const keyboard = form(
    send,
    actions(
      line,
      make("button", {}, "Type"),
      button("End input", () => type("end-of-input")),
      button("Stop", () => type("stop")),
    ),
  );
  keyboard.hidden = true;
  /** @param {KeyboardEvent} event */
  const onControlKey = (event) => {
    const isCopying = line.selectionStart !== line.selectionEnd || Boolean(getSelection()?.toString());
    if (event.ctrlKey && (event.key === "d" || (event.key === "c" && !isCopying))) {
      event.preventDefault();
      attempt(() => type(event.key === "d" ? "end-of-input" : "stop"));
    }
  };
  line.onkeydown = terminal.onkeydown = onControlKey;
  const element = section(
    "Try it yourself",
    form(start, actions(make("button", {}, "Run"), which, words)),
    terminal,
    keyboard,
    state,
  );
  return { element, draw, start, leave: () => void type("stop") };
}
