// A question that the grader could not settle, and what each answer would do to the marks.

import { call } from "./api.js";
import { actions, attempt, button, fill, make, plural, section } from "./dom.js";
import { change, store } from "./store.js";

/** @import {OpenQuestion, Student} from "./api.js" */

/** @param {OpenQuestion} question */
function likelyAnswer({ likely }) {
  return likely !== null && make("p", { className: "quiet" }, `The likely answer is ${likely ? "yes" : "no"}.`);
}

/**
 * @param {string} answer
 * @param {string[]} changes
 */
function consequence(answer, changes) {
  return make("p", {}, make("strong", {}, `If you answer ${answer}: `), `${changes.join("; ")}.`);
}

export function questionPanel() {
  const body = make("div");
  const element = section("A question for you", body);
  /** @type {OpenQuestion | undefined} */
  let question;
  /** It settles once the consequences are on the screen. No answer is saved before that. */
  let previewed = Promise.resolve();

  /** @param {boolean} isYes */
  const answer = async (isYes) => {
    if (question) {
      const lesson = { kind: "question", id: question.id, text: question.text, is_yes: isYes };
      const version = store.klass.lessons_version;
      await previewed;
      await change("teach", { learn: [lesson], version });
    }
  };

  /** @param {Student} student */
  const draw = (student) => {
    const answered = store.klass.lessons.map((lesson) => lesson.subject);
    const open = student.entry.score === null ? student.open_questions : [];
    const next = open.find(({ id }) => !answered.includes(id));
    element.hidden = !next;
    const isShown = next?.id === question?.id;
    question = next;
    if (!next || isShown) {
      return;
    }
    const consequences = make("div", {}, make("p", { className: "quiet" }, "Working out whose marks would change…"));
    fill(
      body,
      make("p", {}, next.text),
      likelyAnswer(next),
      consequences,
      actions(
        button("Yes (y)", () => answer(true)),
        button("No (x)", () => answer(false)),
      ),
    );
    previewed = attempt(async () => {
      const { yes, no } = await call("preview", { id: next.id });
      const count = make("p", { className: "quiet" }, `It is asked once for ${plural(yes.length, "program")}.`);
      fill(consequences, count, consequence("yes", yes), consequence("no", no));
    });
  };
  return { element, draw, keys: { y: () => answer(true), x: () => answer(false) } };
}
