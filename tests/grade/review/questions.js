// Answering a question for the whole class.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");

const { scores } = require("./classes.js");
const { review, shell, write } = require("./harness.js");

async function question(browser) {
  const german = 'print("ungerade" if int(input()) % 2 else "even")\n';
  write({
    "parity/assignment.toml": 'version = 1\nreference = "solution.py"\njudge = "values"\n',
    "parity/solution.py": 'print("odd" if int(input()) % 2 else "even")\n',
    "parity/cases/1.in": "1\n",
    "parity/cases/2.in": "2\n",
    "class/s01.py": german,
    "class/s02.py": german,
  });
  shell("grade class parity class --out marks");
  await review(browser, async (open) => {
    const tab = await open();
    const panel = '[aria-label="A question for you"]';
    await tab.shows(panel, /The solution says "odd" where the program says "ungerade"/);
    await tab.shows(panel, /If you answer yes: s01: 100; s02: 100\.If you answer no: s01: 50; s02: 50\./);
    assert.deepEqual(scores(), [null, null]);
    await tab.fits("open-question");
    await tab.page.keyboard.press("y");
    await tab.shows("#message", ["Regraded 2 students. s01: needs-review -> 100; s02: needs-review -> 100."]);
    await tab.page.keyboard.press("f");
    await tab.press("Keep these answers with the assignment");
    await tab.shows("#message", /wrote 1 answer to/);
  });
  assert.match(readFileSync("parity/questions.toml", "utf8"), /= "yes"/);
}

module.exports = { question };
