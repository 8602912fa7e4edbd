// A group, and one decision for all in it.

import { call } from "./api.js";
import { decidePanel } from "./decide.js";
import { figure, fill, make, plural, section } from "./dom.js";
import { questionPanel } from "./question.js";
import { link } from "./queue.js";
import { runsOf } from "./runs.js";
import { store } from "./store.js";
import { teachPanel } from "./teach.js";

/** @import {Entry} from "./api.js" */
/** @import {Screen} from "./store.js" */

/**
 * @param {string} id
 * @returns {Promise<Screen>}
 */
export async function groupScreen(id) {
  const [heading, list] = [make("div"), make("ul", { className: "plain members" })];
  const [deciding, teaching] = [decidePanel(), teachPanel()];
  const asking = questionPanel();
  const runs = make("div");
  /** @type {Set<string>} */
  const leftOut = new Set();
  /** @param {Entry} entry */
  const member = ({ name, score, reason }) => {
    const onchange = () => (box.checked ? leftOut.delete(name) : leftOut.add(name));
    const box = make("input", {
      type: "checkbox",
      checked: !leftOut.has(name),
      ariaLabel: `Include ${name}`,
      onchange,
    });
    return make(
      "li",
      {},
      box,
      " ",
      link({ student: name }, name),
      score !== null && make("span", { className: "quiet" }, ` ${figure(score)}`),
      reason && make("small", { className: "quiet" }, reason),
    );
  };
  const refresh = async () => {
    const members = store.klass.entries.filter((entry) => entry.group.id === id);
    const student = await call("student", { name: members[0].name });
    const entries = () => {
      const included = members.filter((entry) => !leftOut.has(entry.name));
      if (!included.length) {
        throw new Error("Nobody is ticked.");
      }
      return included;
    };
    fill(heading, make("h2", {}, members[0].group.title));
    fill(list, members.map(member));
    fill(count, `For ${plural(members.length, "student")}, less those you untick`);
    asking.draw(student);
    fill(runs, !asking.element.hidden && runsOf(student));
    deciding.draw({ student, entries, isGroup: true });
    teaching.draw(student);
  };
  /** A change to one student of another group is not in view. */
  const lastStep = () => {
    const { last_step: step, entries } = store.klass;
    const isElsewhere = (/** @type {string} */ name) =>
      entries.some((entry) => entry.name === name && entry.group.id !== id);
    return step?.students.length === 1 && isElsewhere(step.students[0]) ? null : step;
  };
  const count = make("p", { className: "quiet" });
  await refresh();
  const element = make(
    "div",
    { className: "page" },
    heading,
    asking.element,
    runs,
    section("Students", count, list),
    make("div", { className: "decide pair" }, deciding.element, teaching.element),
  );
  return {
    element,
    refresh,
    lastStep,
    keys: { ...deciding.keys, ...asking.keys, e: teaching.focus },
    isDirty: () => deciding.isDirty() || teaching.isDirty(),
  };
}
