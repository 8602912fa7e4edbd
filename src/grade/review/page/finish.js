// The end of the work: who has no mark yet, the gradebook, and the students' pages.

import { call, Conflict, download } from "./api.js";
import { actions, attempt, button, figure, fill, form, make, numberIn, plural, section } from "./dom.js";
import { link } from "./queue.js";
import { decide, store } from "./store.js";
import { lessonList, saveAnswersButton } from "./teach.js";

/** @import {Notice, Terms} from "./api.js" */
/** @import {Screen} from "./store.js" */

/** A larger file is no gradebook, and would not fit in a request. */
const MOST_BYTES = 6 << 20;

/**
 * A mark for someone who handed in nothing.
 * @param {{name: string, id: string | null}} [known] The student, if the gradebook names one.
 */
function absentForm(known) {
  const name = make("input", { ariaLabel: "Name", placeholder: "Name, as in the gradebook", required: true });
  const points = make("input", {
    ariaLabel: known ? `Mark for ${known.name}` : "Mark",
    required: true,
    inputMode: "decimal",
    className: "points",
  });
  const most = store.klass.terms.rubric.reduce((sum, item) => sum + item.points, store.klass.points);
  /** @param {HTMLFormElement} made */
  const save = (made) => {
    const edits = [{ set: { kind: "absent", id: known?.id } }, { set: { kind: "total", points: numberIn(points) } }];
    // With no version of its own, a mark that another tab has just given is not replaced.
    return decide([{ name: known?.name ?? name.value, version: "" }], edits, () => made.reset());
  };
  return form(
    save,
    actions(
      known ? make("span", {}, known.name) : name,
      points,
      `of ${figure(most)}`,
      make("button", {}, "Give this mark"),
    ),
  );
}

/** @param {Notice[]} notices */
function previewOf(notices) {
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const row = (tag, cells) =>
    make(
      "tr",
      {},
      cells.map((cell) => make(tag, {}, cell)),
    );
  const changes = notices.flatMap((notice) =>
    notice.kind === "changed" ? row("td", [notice.whose, notice.heading, notice.old, notice.new]) : [],
  );
  const missing = notices.flatMap((notice) => (notice.kind === "missing" ? absentForm(notice) : []));
  /** @param {"decided" | "other"} kind */
  const texts = (kind) => notices.flatMap((notice) => (notice.kind === kind ? make("li", {}, notice.text) : []));
  const table = make(
    "table",
    { className: "changes" },
    make("thead", {}, row("th", ["Student", "Column", "Now", "Will be"])),
    make("tbody", {}, changes),
  );
  return [
    make("ul", {}, texts("other")),
    changes.length ? table : make("p", {}, "No cell will change."),
    texts("decided").length > 0 &&
      make(
        "details",
        {},
        make("summary", {}, "Decisions and penalties in these marks"),
        make("ul", {}, texts("decided")),
      ),
    missing.length > 0 && section("In the gradebook, with no submission", missing),
  ];
}

function gradebookPanel() {
  const file = make("input", { type: "file", accept: ".csv,.tsv,.txt", ariaLabel: "Gradebook" });
  const column = make("input", { ariaLabel: "Column", placeholder: "Column, if it is not named for the assignment" });
  const preview = make("div");
  /** @type {{name: string, bytes: number[]} | undefined} */
  let upload;
  const draw = async () => {
    if (!upload) {
      return;
    }
    const [name, body] = [
      upload.name.replace(/(\.\w+)?$/, "-filled.csv"),
      { bytes: upload.bytes, column: column.value },
    ];
    try {
      const { notices, digest } = await call("gradebook", body);
      const save = () =>
        download("gradebook", name, { ...body, digest }).catch(async (error) => {
          await (error instanceof Conflict && draw());
          throw error;
        });
      fill(preview, previewOf(notices), actions(button("Download the gradebook", save, { className: "main" })));
    } catch (error) {
      fill(
        preview,
        make(
          "p",
          { className: "bad", role: "alert" },
          `It cannot be filled in: ${error instanceof Error ? error.message : error}`,
        ),
      );
    }
  };
  file.onchange = () =>
    attempt(async () => {
      const chosen = file.files?.[0];
      upload = undefined;
      fill(preview);
      if (chosen && chosen.size > MOST_BYTES) {
        throw new Error(`${chosen.name} is too large to be a gradebook.`);
      }
      upload = chosen && { name: chosen.name, bytes: [...new Uint8Array(await chosen.arrayBuffer())] };
      await draw();
    });
  const help = make("p", {}, "Export it from Canvas or Moodle as CSV. You see each change before you download it.");
  return {
    element: section(
      "Gradebook",
      help,
      actions(file),
      form(draw, actions(column, make("button", {}, "Use this column"))),
      preview,
    ),
    draw,
  };
}

/** @param {Terms["late"]} late */
function policyOf(late) {
  const costs = late
    ? [late.penalty > 0 && `${late.penalty}%`, late.per_day > 0 && `${late.per_day}% for each day`].filter(Boolean)
    : [];
  return (
    late &&
    make("p", {}, `Late work loses ${costs.join(" and ") || "nothing"}, at most ${late.most}% of the full mark.`)
  );
}

function standing() {
  const { entries, totals, warnings, terms, lessons } = store.klass;
  const waiting = entries.filter((entry) => entry.group.needs_a_person);
  const names = waiting.slice(0, 12).flatMap(({ name }, at) => [at ? ", " : "", link({ student: name }, name)]);
  const late = entries.flatMap(({ name, penalty }) =>
    penalty ? make("li", {}, link({ student: name }, name), ` loses ${figure(penalty)}`) : [],
  );
  return [
    waiting.length > 0
      ? make(
          "p",
          { className: "notice urgent" },
          `Still waiting for you, ${plural(waiting.length, "student")}: `,
          names,
          waiting.length > 12 && ", …",
        )
      : make("p", { className: "notice" }, "Everyone has a mark."),
    warnings.map((warning) => make("p", { className: "notice urgent" }, warning)),
    make("p", {}, totals.join(" ")),
    terms.late && section("Late work", policyOf(terms.late), make("ul", { className: "plain members" }, late)),
    lessons.length > 0 && section("What the grader was taught", lessonList(), saveAnswersButton()),
  ].flat();
}

/** @returns {Promise<Screen>} */
export async function finishScreen() {
  const [summary, gradebook] = [make("div"), gradebookPanel()];
  const refresh = async () => {
    const { totals, warnings } = await call("class");
    Object.assign(store.klass, { totals, warnings });
    fill(summary, standing());
    await gradebook.draw();
  };
  await refresh();
  const pages = button("Download the students' pages", () => download("pages", `${store.klass.assignment}-pages.zip`));
  const element = make(
    "div",
    { className: "page" },
    make("h2", {}, "Finish"),
    summary,
    gradebook.element,
    section("Someone who handed in nothing", absentForm()),
    section(
      "Students' pages",
      make("p", {}, "One page each, with the mark, your comments and what to fix."),
      actions(pages),
    ),
  );
  return { element, refresh, keys: {}, isDirty: () => false };
}
