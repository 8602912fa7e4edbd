// Previewing a lesson, opening what was handed in, and trying a program that does not wait.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");

const { review, shell, stored, write } = require("./harness.js");

const PIXEL = Buffer.from("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==", "base64");
const SOLUTION = 'print("odd" if int(input("Number: ")) % 2 else "even")\n';
const LOOPS = 'import sys\nprint("warning", file=sys.stderr)\ninput("Go? ")\nprint("looping")\nwhile True:\n    pass\n';

async function reading(browser) {
  write({
    "parity/assignment.toml": 'version = 1\nreference = "solution.py"\njudge = "values"\n',
    "parity/solution.py": SOLUTION,
    "parity/cases/1.in": "1\n",
    "parity/cases/2.in": "2\n",
    "class/s01.py": SOLUTION.replace('"odd"', '"ungerade"'),
    "class/s02/parity.py": SOLUTION,
    "class/s02/draft.py": LOOPS,
    "class/s02/blank.py": "",
    "class/s02/screen.gif": PIXEL,
    "class/s02/notes.pdf": "%PDF",
  });
  shell("grade class parity class --out marks");
  await review(browser, async (open) => {
    const tab = await open();
    const field = (name) => tab.page.getByLabel(name, { exact: true });
    await tab.reach("e", "input");
    assert.equal(await field("When a program prints").inputValue(), "ungerade");
    assert.equal(await field("read it as").inputValue(), "odd");
    await tab.page.locator("#words [value=even]").waitFor({ state: "attached" });
    await field("When a question holds").fill("Number");
    await field("the grader types").fill("2");
    await tab.press("Teach the answer");
    await tab.shows("[role=alert] .urgent", /These marks would fall: s02: 100 -> /);
    assert.equal(stored().s02.score, 100);

    tab.page.once("dialog", (dialog) => dialog.accept());
    await tab.visit("s02");
    await tab.press("screen.gif");
    await tab.page.locator(".source img[src^='data:image/gif']").waitFor();
    assert.equal(readFileSync(await tab.download("notes.pdf"), "utf8"), "%PDF");
    await tab.press("blank.py");
    await tab.shows(".listing", ["This file is empty."]);
    await tab.press("draft.py");
    await tab.shows(".runs form .quiet", ["draft.py"]);
    await tab.press("Run");
    await tab.shows(".terminal", ["warning\nGo? "]);
    await tab.enter("yes");
    await tab.shows(".terminal", /looping/);
    await tab.page.keyboard.press("Control+c");
    await tab.shows(".runs", /It was stopped\./);
    await tab.press("Run");
    await tab.shows(".terminal", ["warning\nGo? "]);
    await tab.page.keyboard.press("Control+d");
    await tab.shows(".terminal", /EOFError/);
  });
}

module.exports = { reading };
