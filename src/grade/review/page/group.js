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
  const member = ({ name, score }) => {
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
    const example = student.reason ?? student.advice;
    fill(
      heading,
      make("h2", {}, members[0].group.title),
      example && make("p", { className: "notice" }, `${members[0].name}: ${example}`),
    );
    fill(list, members.map(member));
    fill(count, `For ${plural(members.length, "student")}, less those you untick`);
    asking.draw(student);
    fill(runs, !asking.element.hidden && runsOf(student));
    deciding.draw({ student, entries, isGroup: true });
    teaching.draw(student.entry.score === null ? student.question : null);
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
    keys: { ...deciding.keys, ...asking.keys, e: teaching.focus },
    isDirty: () => deciding.isDirty() || teaching.isDirty(),
  };
}
