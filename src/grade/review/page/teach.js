// Lessons for the whole class: the reply to a question, and a word to accept.

import { call } from "./api.js";
import { actions, button, field, fill, form, make, say, section } from "./dom.js";
import { change, store } from "./store.js";

/** The words that the built-in judges look for. Any other may be typed. */
const WORDS = ["won", "lost", "black", "gray", "north", "south", "east", "west"];

/**
 * @param {object} teaching
 * @param {string} version That of the lessons which the teacher saw.
 * @param {() => void} [saved]
 */
function teach(teaching, version, saved) {
  return change("teach", { ...teaching, version }, saved);
}

export function lessonList() {
  const { lessons, lessons_version: version } = store.klass;
  /** @param {{subject: string, text: string}} lesson */
  const item = ({ subject, text }) =>
    make(
      "li",
      {},
      make("span", {}, `It will ${text}.`),
      button("Forget", () => teach({ forget: [subject] }, version), {
        className: "link",
        ariaLabel: `Forget ${subject}`,
      }),
    );
  return make("ul", { className: "plain decisions" }, lessons.map(item));
}

/** The button that keeps the answers to questions for the next class, if there are any. */
export function saveAnswersButton() {
  const save = async () => say(`The grader ${await call("save-answers")}.`);
  const hasAnswers = store.klass.lessons.some((lesson) => lesson.answers_a_question);
  return hasAnswers && actions(button("Keep these answers with the assignment", save));
}

export function teachPanel() {
  const [prompt, reply] = [make("input", { required: true, maxLength: 200 }), make("input", { maxLength: 200 })];
  const [other, word] = [
    make("input", { required: true, maxLength: 200 }),
    make("input", { required: true, maxLength: 200 }),
  ];
  word.setAttribute("list", "words");
  let version = store.klass.lessons_version;
  /** @param {() => object} lesson */
  const send = (lesson) => (/** @type {HTMLFormElement} */ made) => {
    const saved = () => {
      made.reset();
      made.querySelector(/** @type {"input"} */ (":focus"))?.blur();
    };
    return teach({ learn: [lesson()] }, version, saved).finally(() => (version = store.klass.lessons_version));
  };
  const answer = make(
    "details",
    {},
    make("summary", {}, "Answer a question"),
    form(
      send(() => ({ kind: "answer", prompt: prompt.value, reply: reply.value })),
      field("When a question holds", prompt),
      field("the grader types", reply),
      actions(make("button", {}, "Teach the answer")),
    ),
  );
  const accept = make(
    "details",
    {},
    make("summary", {}, "Accept a word"),
    form(
      send(() => ({ kind: "word", word: word.value, other: other.value })),
      field("When a program prints", other),
      field("read it as", word),
      make(
        "datalist",
        { id: "words" },
        WORDS.map((value) => make("option", { value })),
      ),
      actions(make("button", {}, "Teach the word")),
    ),
  );
  const list = make("div");
  const isDirty = () => [prompt, reply, other, word].some((input) => input.value !== input.defaultValue);
  /** @param {string | null} question One that could not be answered. */
  const draw = (question) => {
    if (!isDirty()) {
      // The numbers in a question may differ from run to run, and a long one is stored cut.
      const parts = (question ?? "").replace(/\.\.\.$/, "").split(/\d+/);
      prompt.defaultValue = parts.reduce((longest, part) => (part.length > longest.length ? part : longest)).trim();
      answer.open ||= Boolean(question);
      version = store.klass.lessons_version;
    }
    fill(list, lessonList());
  };
  const focus = () => {
    answer.open = accept.open = true;
    (prompt.value ? reply : prompt).focus();
  };
  return { element: section("Teach the grader", answer, accept, list), draw, focus, isDirty };
}
