// Lessons for the whole class: the reply to a question, and a word to accept.

import { call } from "./api.js";
import { actions, attempt, button, field, fill, form, make, say, section } from "./dom.js";
import { change, store } from "./store.js";

/** @import {Block, Student} from "./api.js" */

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

/**
 * @param {Block[]} blocks
 * @returns {string[]}
 */
function wordsIn(blocks) {
  const printed = blocks.flatMap((block) =>
    block.rows.map((row) => row.map((piece) => (piece.is_typed ? " " : piece.text)).join("")),
  );
  return (
    printed
      .join(" ")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  );
}

/**
 * The words that only the program prints in its first failing run, and those that only the solution does.
 * @param {Student} student
 */
function differingWords({ runs }) {
  const frames = runs.find((run) => run.view)?.view?.frames ?? [];
  const printed = wordsIn(frames.flatMap((frame) => frame.actual));
  const expected = wordsIn(frames.flatMap((frame) => frame.expected ?? []));
  return {
    programs: [...new Set(printed.filter((word) => !expected.includes(word)))],
    solutions: expected.filter((word) => !printed.includes(word)),
  };
}

/**
 * The part of a question to teach a reply to. Its numbers and the marks at its ends may differ from one program to the
 * next, and a long question is stored cut.
 * @param {string} question
 */
function phraseOf(question) {
  const longest = question.split(/\d+/).reduce((best, part) => (part.length > best.length ? part : best));
  return longest.replace(/^[\s\p{P}\p{S}]+|[\s\p{P}\p{S}]+$/gu, "") || longest.trim();
}

/** @param {string[]} words */
function optionsOf(words) {
  return words.map((value) => make("option", { value }));
}

export function teachPanel() {
  const [prompt, reply] = [make("input", { required: true, maxLength: 200 }), make("input", { maxLength: 200 })];
  const [other, word] = [
    make("input", { required: true, maxLength: 200 }),
    make("input", { required: true, maxLength: 200 }),
  ];
  const [knownWords, printedWords] = [make("datalist", { id: "words" }), make("datalist", { id: "printed-words" })];
  word.setAttribute("list", knownWords.id);
  other.setAttribute("list", printedWords.id);
  const warning = make("div", { role: "alert" });
  let version = store.klass.lessons_version;
  /** @param {() => object} lesson */
  const send = (lesson) => async (/** @type {HTMLFormElement} */ made) => {
    const learn = [lesson()];
    const saved = () => {
      fill(warning);
      if (JSON.stringify([lesson()]) === JSON.stringify(learn)) {
        made.reset();
        made.querySelector(/** @type {"input"} */ (":focus"))?.blur();
      }
    };
    const save = () => teach({ learn }, version, saved).finally(() => (version = store.klass.lessons_version));
    fill(warning, make("p", { className: "quiet" }, "Checking that no mark would fall…"));
    const falling = await call("preview-lesson", { learn }).finally(() => fill(warning));
    if (!falling.length) {
      return save();
    }
    fill(
      warning,
      make(
        "p",
        { className: "notice urgent" },
        `Nothing is taught yet. These marks would fall: ${falling.join("; ")}.`,
      ),
      actions(button("Teach it all the same", save)),
    );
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
      knownWords,
      printedWords,
      actions(make("button", {}, "Teach the word")),
    ),
  );
  accept.ontoggle = () =>
    attempt(async () => knownWords.childElementCount || fill(knownWords, optionsOf((await call("words")) ?? WORDS)));
  // A warning is about the lesson as it was sent.
  answer.oninput = accept.oninput = () => fill(warning);
  const list = make("div");
  const isDirty = () => [prompt, reply, other, word].some((input) => input.value !== input.defaultValue);
  /** @param {Student} student */
  const draw = (student) => {
    if (!isDirty()) {
      const question = student.entry.score === null ? student.question : null;
      const { programs, solutions } = differingWords(student);
      prompt.defaultValue = phraseOf(question ?? "");
      // An answer comes after its label, so the last word that differs is the likeliest.
      word.defaultValue = solutions.at(-1) ?? "";
      other.defaultValue = (word.defaultValue && programs.at(-1)) || "";
      fill(printedWords, optionsOf(programs));
      answer.open ||= Boolean(question);
      version = store.klass.lessons_version;
    }
    fill(list, lessonList());
  };
  const focus = () => {
    answer.open = accept.open = true;
    (prompt.value ? reply : prompt).focus();
  };
  return { element: section("Teach the grader", answer, accept, warning, list), draw, focus, isDirty };
}
