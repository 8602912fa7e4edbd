// The end of the work: who has no mark yet, the gradebook, the feedback, and the students' pages.

import { absentForm } from "./absent.js";
import { call, download } from "./api.js";
import { actions, button, figure, fill, make, plural, section } from "./dom.js";
import { gradebookPanel } from "./gradebook.js";
import { link } from "./queue.js";
import { store } from "./store.js";
import { lessonList, saveAnswersButton } from "./teach.js";

/** @import {Terms} from "./api.js" */
/** @import {Screen} from "./store.js" */

/** It outlasts the screen, so that the chosen file is still there when the teacher comes back. */
const gradebook = gradebookPanel();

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

/** @param {string} site */
function feedbackPanel(site) {
  const outcome = make("div", { role: "status" });
  const save = async () => {
    const { left_out: leftOut, next_step: nextStep } = await call("feedback-summary");
    await download("feedback", `${store.klass.assignment}-feedback.zip`);
    const notices = leftOut.map((sentence) => make("p", { className: "notice urgent" }, `The zip has ${sentence}.`));
    fill(outcome, make("p", {}, `${nextStep}.`), notices);
  };
  return section(
    "Feedback",
    make("p", {}, `One zip that ${site} hands out, with each student's mark, your comments and what to fix.`),
    actions(button(`Download the feedback for ${site}`, save)),
    outcome,
  );
}

/** @returns {Promise<Screen>} */
export async function finishScreen() {
  const [summary, absent] = [make("div"), absentForm()];
  const refresh = async () => {
    const { totals, warnings } = await call("class");
    const lateWarnings = store.klass.terms.late ? await call("late-warnings") : [];
    Object.assign(store.klass, { totals, warnings: [...new Set([...warnings, ...lateWarnings])] });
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
    store.klass.feedback_site && feedbackPanel(store.klass.feedback_site),
    section("Someone who handed in nothing", absent),
    section(
      "Students' pages",
      make("p", {}, "One page each, with the mark, your comments and what to fix."),
      actions(pages),
    ),
  );
  const isDirty = () => gradebook.isDirty() || [...absent.querySelectorAll("input")].some((input) => input.value);
  return { element, refresh, keys: {}, isDirty };
}
