// Filling in a gradebook: the file, the column, its maximum, and each cell that will change.

import { absentForm } from "./absent.js";
import { call, Conflict, download } from "./api.js";
import { actions, attempt, button, fill, form, make, numberIn, section } from "./dom.js";
import { store } from "./store.js";

/** @import {Absentee, Filled, GradebookPreview, Notice, OccupiedCell} from "./api.js" */

/**
 * @typedef {object} Choices
 * @property {string} [column]
 * @property {string} [new_column]
 * @property {number} [maximum]
 * @property {[number, number][]} replaces The row and column of each ticked cell.
 */

/** A larger file is no gradebook, and would not fit in a request. */
const MOST_BYTES = 6 << 20;
/** Stands for a new column among the headings, none of which has a space at its end. */
const NEW_COLUMN = "new column ";

/**
 * @param {string} className
 * @param {string[]} headings
 * @param {(string | HTMLElement)[][]} rows
 */
function tableOf(className, headings, rows) {
  /** @type {(tag: "th" | "td", cells: (string | HTMLElement)[]) => HTMLElement} */
  const row = (tag, cells) =>
    make(
      "tr",
      {},
      cells.map((cell) => make(tag, {}, cell)),
    );
  const body = rows.map((cells) => row("td", cells));
  return make("table", { className }, make("thead", {}, row("th", headings)), make("tbody", {}, body));
}

/** @param {Notice[]} notices */
function changesOf(notices) {
  const changes = notices.flatMap((notice) =>
    notice.kind === "changed" ? [[notice.whose, notice.heading, notice.old, notice.new]] : [],
  );
  /** @param {"decided" | "other"} kind */
  const texts = (kind) => notices.flatMap((notice) => (notice.kind === kind ? make("li", {}, notice.text) : []));
  const decided = texts("decided");
  return [
    make("ul", {}, texts("other")),
    changes.length
      ? tableOf("changes", ["Student", "Column", "Now", "Will be"], changes)
      : make("p", {}, "No cell will change."),
    decided.length > 0 &&
      make("details", {}, make("summary", {}, "Decisions and penalties in these marks"), make("ul", {}, decided)),
  ];
}

/**
 * @param {OccupiedCell[]} cells
 * @param {Choices} choices
 * @param {() => unknown} changed
 */
function occupiedList(cells, choices, changed) {
  const ticked = new Set(choices.replaces.map(String));
  /** @param {[number, number][]} places */
  const replace = (places) => {
    choices.replaces = places;
    return changed();
  };
  /** @param {OccupiedCell} cell */
  const row = ({ place, whose, heading, old, new: ours }) => {
    const box = make("input", {
      type: "checkbox",
      checked: ticked.has(String(place)),
      ariaLabel: `Replace ${heading} of ${whose}`,
    });
    const others = () => choices.replaces.filter((each) => String(each) !== String(place));
    box.onchange = () => attempt(() => replace(box.checked ? [...others(), place] : others()));
    return [box, whose, heading, old, ours];
  };
  return section(
    "Cells that already hold something else",
    make("p", {}, "Each is kept unless you tick it."),
    tableOf("occupied", ["Replace", "Student", "Column", "Now", "Ours"], cells.map(row)),
    actions(button("Tick all", () => replace(cells.map(({ place }) => place)))),
  );
}

/** @param {string} text */
function refusal(text) {
  return make("p", { className: "bad", role: "alert" }, `It cannot be filled in: ${text}`);
}

export function gradebookPanel() {
  const file = make("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx,.xls,.ods", ariaLabel: "Gradebook" });
  const column = make("select", { ariaLabel: "Column", hidden: true });
  const maximum = make("input", { ariaLabel: "Maximum", inputMode: "decimal", className: "points", required: true });
  const preview = make("div");
  /** @type {{name: string, bytes: number[]} | undefined} */
  let upload;
  /** @type {Choices} */
  let choices = { replaces: [] };
  /** @type {Map<string, HTMLFormElement>} The absent students' forms stay, with what is typed in them. */
  let absentForms = new Map();
  /** Counts the previews that were asked for, so that a slow one does not replace a later one. */
  let asked = 0;

  /** @param {Absentee[]} absentees */
  const absentList = (absentees) => {
    const earlier = absentForms;
    absentForms = new Map();
    const rows = absentees.map((absentee, at) => {
      if (absentee.locked_because) {
        return make("p", {}, `${absentee.name}: ${absentee.locked_because}`);
      }
      const known = JSON.stringify(absentee);
      const key = absentForms.has(known) ? `${known} ${at}` : known;
      const made = earlier.get(key) ?? absentForm(absentee);
      absentForms.set(key, made);
      return made;
    });
    return rows.length > 0 && section("In the gradebook, with no submission", rows);
  };
  /**
   * @param {Filled} filled
   * @param {() => unknown} save
   */
  const filledOf = ({ notices, occupied }, save) => [
    ...changesOf(notices),
    occupied.length > 0 && occupiedList(occupied, choices, draw),
    absentList(notices.flatMap((notice) => (notice.kind === "missing" ? notice : []))),
    actions(button("Download the gradebook", save, { className: "main" })),
  ];
  /** @param {GradebookPreview} reply */
  const showChoices = (reply) => {
    const { headings, can_add: canAdd } = reply.columns;
    fill(
      column,
      make("option", { value: "", disabled: true }, "Choose the column"),
      headings.map((heading) => make("option", { value: heading }, heading)),
      canAdd && make("option", { value: NEW_COLUMN }, `A new column, ${store.klass.assignment}`),
    );
    column.value = choices.new_column ? NEW_COLUMN : "heading" in reply ? reply.heading : (choices.column ?? "");
    column.hidden = false;
    maximumForm.hidden = reply.state !== "needs-maximum" && choices.maximum === undefined;
  };
  /** @param {Parameters<typeof fill>[1][]} parts */
  const show = (...parts) => {
    const focused = preview.contains(document.activeElement) ? document.activeElement : null;
    fill(preview, ...parts);
    const same = [...preview.querySelectorAll("input")].find(
      (input) => input === focused || (input.type === "checkbox" && input.ariaLabel === focused?.ariaLabel),
    );
    same?.focus({ preventScroll: true });
  };
  const draw = async () => {
    if (!upload) {
      return;
    }
    const request = ++asked;
    const [name, body] = [upload.name.replace(/(\.\w+)?$/, "-filled.csv"), { bytes: upload.bytes, ...choices }];
    const reply = await call("gradebook", body).catch((/** @type {Error} */ error) => error);
    if (request !== asked) {
      return;
    } else if (reply instanceof Error) {
      return show(refusal(reply.message));
    }
    showChoices(reply);
    if (reply.state === "filled") {
      // The choices are read anew, so that a tick whose preview has not come yet is refused and not lost.
      const save = () =>
        download("gradebook", name, { ...body, ...choices, digest: reply.digest }).catch(async (error) => {
          await (error instanceof Conflict && draw());
          throw error;
        });
      show(filledOf(reply, save));
    } else if (reply.state === "refused") {
      show(refusal(reply.cause));
    } else {
      const wanted =
        reply.state === "needs-column"
          ? "Choose the column for these marks."
          : "The gradebook does not say what this column is out of. Look that up on the site, and type it above.";
      show(make("p", { className: "notice urgent" }, wanted));
    }
  };
  /** @param {Omit<Choices, "replaces">} chosen */
  const startAgain = (chosen) => {
    choices = { ...chosen, replaces: [] };
    maximum.value = String(chosen.maximum ?? "");
    return draw();
  };
  const maximumForm = form(
    () => startAgain({ ...choices, maximum: numberIn(maximum) }),
    actions("The column is out of", maximum, make("button", {}, "Use this maximum")),
  );
  maximumForm.hidden = true;
  column.onchange = () => {
    const chosen = column.value === NEW_COLUMN ? { new_column: store.klass.assignment } : { column: column.value };
    fill(preview);
    attempt(() => startAgain(chosen));
  };
  file.onchange = () =>
    attempt(async () => {
      const chosen = file.files?.[0];
      upload = undefined;
      asked += 1;
      column.hidden = maximumForm.hidden = true;
      fill(preview);
      if (chosen && chosen.size > MOST_BYTES) {
        throw new Error(`${chosen.name} is too large to be a gradebook.`);
      }
      upload = chosen && { name: chosen.name, bytes: [...new Uint8Array(await chosen.arrayBuffer())] };
      await startAgain({});
    });
  const help = make("p", {}, "Export it from your course site. You see each change before you download it.");
  const isDirty = () => [...preview.querySelectorAll("form input")].some((input) => "value" in input && input.value);
  return { element: section("Gradebook", help, actions(file, column), maximumForm, preview), draw, isDirty };
}
