// The calls that `review/api.rs` answers, and the shapes of their replies.

/**
 * @typedef {{rank: number, id: string, title: string, needs_a_person: boolean}} Group
 * @typedef {{name: string, score: number | null, penalty: number | null, version: string, group: Group,
 *   reason: string | null}} Entry
 * @typedef {{number: number, what: string, students: string[]}} Step
 * @typedef {{id: string, points: number, text: string}} Criterion
 * @typedef {{rubric: Criterion[], late: {penalty: number, per_day: number, most: number} | null,
 *   attempts?: "best"}} Terms
 *
 * @typedef {object} Class
 * @property {string} assignment
 * @property {number} points The grader's full mark, without the rubric.
 * @property {number} epoch
 * @property {Entry[]} entries
 * @property {string[]} totals
 * @property {string[]} warnings
 * @property {string | null} feedback_site The site that takes a zip of feedback for this class.
 * @property {Terms} terms
 * @property {{subject: string, text: string, answers_a_question: boolean}[]} lessons
 * @property {string} lessons_version
 * @property {Step | null} last_step
 *
 * @typedef {{state: "none"} | {state: "running", done: number, total: number} | {state: "done", changes: string[]}
 *   | {state: "failed", cause: string}} Regrade
 * @typedef {{regrade: Regrade, regrades: number, trouble: string | null}} Status
 * @typedef {{epoch: number, what: string, entries: [string, Entry | null][], last_step: Step | null, status: Status,
 *   kept?: string[]}} Stepped
 *
 * @typedef {{kind: string, id?: string | null, points?: number, days?: number, note?: string, text?: string,
 *   file?: string, line?: number, path?: string, exercise?: string, also_called?: string[],
 *   is_on_earlier_version?: boolean}} Choice
 * @typedef {{set: Choice} | {remove: string} | "confirm"} Edit
 * @typedef {{slot: string, text: string, stale: boolean, points: number | null, choice: Choice,
 *   signature: string | null, is_disputed: boolean}} Decision
 *
 * @typedef {{text: string, differs: boolean, is_typed: boolean}} Piece
 * @typedef {{is_grid: boolean, rows: Piece[][]}} Block
 * @typedef {{expected: Block[] | null, actual: Block[], differs: boolean}} Frame
 * @typedef {{input: Block[], frames: Frame[], first: number, stderr: string, skipped_lines: number}} View
 * @typedef {{name: string, verdict: string | null, message: string, view: View | null}} Run
 * @typedef {{path: string, lines: [string, string][][], is_cut: boolean}} Listing
 * @typedef {{id: string, score: number, max_score: number, is_settled: boolean}} Part
 * @typedef {{name: string, file: string | null, heading: string, notes: string[]}} Exercise
 * @typedef {{text: string, fix?: {diff: string}}} Hint
 * @typedef {{text: string, finding: string | null, source: [string, string][]}} Attempt
 *
 * @typedef {{id: string, text: string, likely: boolean | null, case: string}} OpenQuestion
 *
 * @typedef {object} Student
 * @property {Entry} entry
 * @property {string} mark
 * @property {number} max_score
 * @property {number | null} grader_score
 * @property {number} grader_max
 * @property {string | null} passed
 * @property {string | null} reason
 * @property {string | null} advice
 * @property {string[]} notes
 * @property {string | null} question
 * @property {OpenQuestion[]} open_questions
 * @property {string | null} arrival
 * @property {number} granted_days The extension that the assignment grants.
 * @property {Step | null} last_step The latest step that this student's screen shows.
 * @property {string | null} penalty
 * @property {boolean} has_rules
 * @property {Exercise[]} exercises
 * @property {Hint[]} hints
 * @property {Attempt[]} attempts The earlier ones, the oldest first.
 * @property {string | null} counted_attempt
 * @property {Part[]} parts
 * @property {Decision[]} decisions
 * @property {Run[]} runs
 * @property {string} work Changes when other work is handed in, or another file is chosen.
 * @property {boolean} is_absent
 * @property {boolean} is_kept
 * @property {string | null} program
 * @property {{path: string, can_start: boolean, is_code: boolean}[]} files
 * @property {string[]} other_files
 * @property {Listing | null} listing
 *
 * @typedef {{id: number, state: "building" | "running" | "waiting" | "ended", how?: string,
 *   pieces: {said?: string, typed?: string, error?: string}[]}} Tryout
 *
 * @typedef {{name: string, id: string | null, also_called: string[], cell: string, locked_because: string | null}} Absentee
 * @typedef {{place: [number, number], whose: string, heading: string, old: string, new: string}} OccupiedCell
 * @typedef {{kind: "changed", whose: string, heading: string, old: string, new: string}
 *   | {kind: "missing"} & Absentee | {kind: "kept"} | {kind: "decided" | "other", text: string}} Notice
 * @typedef {{state: "filled", heading: string, notices: Notice[], occupied: OccupiedCell[], digest: string}} Filled
 * @typedef {{columns: {headings: string[], can_add: boolean}} & (Filled | {state: "needs-column"}
 *   | {state: "needs-maximum", heading: string} | {state: "refused", cause: string})} GradebookPreview
 *
 * @typedef {{class: Class, student: Student, status: {epoch: number, status: Status}, decide: Stepped, teach: Stepped,
 *   preview: {yes: string[], no: string[]}, "save-answers": string,
 *   run: View | null, undo: Stepped, try: Tryout, type: Tryout,
 *   redo: Stepped, "preview-lesson": string[], words: string[] | null, "late-warnings": string[],
 *   gradebook: GradebookPreview, "feedback-summary": {left_out: string[], next_step: string}}} Replies
 */

/** What was to be changed is no longer as this page showed it. */
export class Conflict extends Error {}

/**
 * @param {string} name
 * @param {object} body
 */
async function post(name, body) {
  const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error(
      "The grader does not answer, so nothing more is saved. Run grade review again, and use its new address.",
    );
  });
  if (!response.ok) {
    const cause = (await response.text()).trim();
    throw response.status === 409 ? new Conflict(cause) : new Error(cause);
  }
  return response;
}

/**
 * @template {keyof Replies} Name
 * @param {Name} name
 * @returns {Promise<Replies[Name]>}
 */
export async function call(name, body = {}) {
  return (await post(name, body)).json();
}

/**
 * Saves the reply as a file.
 * @param {"gradebook" | "pages" | "feedback" | "file"} name
 * @param {string} file
 */
export async function download(name, file, body = {}) {
  const href = URL.createObjectURL(await (await post(name, body)).blob());
  Object.assign(document.createElement("a"), { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A file that was handed in, as an address that an image can show.
 * @param {{name: string, path: string}} body
 * @param {string} type
 * @returns {Promise<string>}
 */
export async function pictureAddress(body, type) {
  const picture = new Blob([await (await post("file", body)).blob()], { type });
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(picture);
  });
}
