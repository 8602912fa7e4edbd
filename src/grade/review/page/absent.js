// The form for a student who handed in nothing.

import { actions, figure, form, make, numberIn } from "./dom.js";
import { decide, store } from "./store.js";

/** @import {Absentee} from "./api.js" */

/**
 * A mark for someone who handed in nothing.
 * @param {Absentee} [known] The student, if the gradebook names one.
 */
export function absentForm(known) {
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
    const absence = { kind: "absent", id: known?.id, also_called: known?.also_called };
    const edits = [{ set: absence }, { set: { kind: "total", points: numberIn(points) } }];
    const sent = [name.value, points.value].join();
    const saved = () => sent === [name.value, points.value].join() && made.reset();
    // With no version of its own, a mark that another tab has just given is not replaced.
    return decide([{ name: known?.name ?? name.value, version: "" }], edits, saved);
  };
  return form(
    save,
    actions(
      known ? make("span", {}, known.name) : name,
      points,
      `of ${figure(most)}`,
      make("button", {}, "Give this mark"),
      known &&
        make("span", { className: "quiet" }, known.cell ? `The cell holds ${known.cell}.` : "The cell is empty."),
    ),
  );
}
