// Teaching the grader, trying a program, and finishing.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");

const { ASKS, CONVERT, scores, simpleClass } = require("./classes.js");
const { review, shell, write } = require("./harness.js");

async function teach(browser) {
  const german = 'input("Nicht jetzt")';
  write({
    "class/s01.c": ASKS,
    "class/s02.c": ASKS,
    "class/s03/a.py": CONVERT,
    "class/s03/b.py": german,
    "class/s04.py": CONVERT,
  });
  shell("grade class tobin class --judge rules --cases 0 --out marks");
  await review(browser, async (open) => {
    const tab = await open();
    await tab.shows("main h2", ["s03"]);
    await tab.fits("which-file");
    await tab.press("b.py");
    await tab.shows(".listing", /Nicht jetzt/);
    await tab.press("a.py");
    await tab.shows(".listing", /format/);
    await tab.press("Grade this file");
    await tab.shows("main .mark", ["100 / 100"]);

    await tab.visit("s01");
    await tab.fits("question");
    await tab.reach("e", "input");
    // A regrade can be over between two looks, so the page itself notes that its progress was shown.
    await tab.page.locator("#regrade").evaluate((bar) => {
      const note = () => bar.hidden || (bar.dataset.shown = bar.textContent);
      new bar.ownerDocument.defaultView.MutationObserver(note).observe(bar, { attributeFilter: ["hidden"] });
    });
    await tab.enter("blue");
    await tab.page.locator("#regrade[data-shown^=Regrading]").waitFor({ state: "attached" });
    await tab.shows("#message", ["Regraded 2 students. s01: needs-review -> 100; s02: needs-review -> 100."]);
    await tab.shows("#tally", /none waiting/);

    await tab.page.getByLabel("When a program prints").fill("jetzt");
    await tab.page.getByLabel("read it as").fill("now");
    await tab.press("Teach the word");
    await tab.shows("#message", ["Regraded 1 student. s03: still 100."]);
    await tab.shows(".decisions", /read "jetzt" as "now"/);
  });
  assert.deepEqual(scores(), [100, 100, 100, 100]);
}

async function tryout(browser) {
  const peeks = `name = input("Name? ")\nprint("Hello,", name)\nopen(input("File? ")).read()\nprint("read it")\n`;
  simpleClass({ "class/s01.py": peeks, "class/s02.py": "import sys\nprint(sys.argv[1:], len(sys.stdin.read()))\n" });
  await review(browser, async (open) => {
    const tab = await open();
    await tab.visit("s01");
    await tab.reach("t", "input");
    await tab.shows(".terminal", ["Name? "]);
    await tab.enter("Ada");
    await tab.shows(".terminal", ["Name? Ada\nHello, Ada\nFile? "]);
    await tab.fits("tryout");
    await tab.enter(`${process.cwd()}/marks/results.json`);
    await tab.shows(
      ".terminal",
      JSON.parse(readFileSync("marks/results.json")).confinement.includes("files") ? /PermissionError/ : /read it/,
    );

    await tab.shows(".runs > section > p", /^It (ended with exit code 1|has ended)/);
    // What is typed after the end must not be taken for keys such as j, which leaves the student.
    await tab.enter("jam");
    await tab.press("Run");
    await tab.shows(".terminal", ["Name? "]);
    await tab.press("Stop");
    await tab.shows(".runs", /It was stopped/);

    await tab.visit("s02");
    await tab.page.getByLabel("Arguments").fill("1 'two words'");
    await tab.press("Run");
    await tab.enter("four");
    await tab.press("End input");
    await tab.shows(".terminal", /\['1', 'two words'\] 5/);
  });
}

async function finish(browser) {
  simpleClass(
    { "class/one_11_1_a.py": "print('ok')", "class/two_LATE_12_2_a.py": "print('ok')" },
    "[late]\nper_day = 10\n",
  );
  const canvas =
    "Student,ID,SIS User ID,SIS Login ID,Section,One (8)\n    Points Possible,,,,,20\nOne,11,,a,A,3\nTwo,12,,b,A,\nThree,13,,c,A,\n";
  write({ "export.csv": canvas, "other.csv": "a,b\n1,2\n" });
  await review(browser, async (open) => {
    const tab = await open();
    await tab.shows("main .heading", /two.*How late is it\?/);
    await tab.page.getByLabel("Days late").fill("3");
    await tab.page.getByLabel("Extension").fill("1");
    await tab.press("Save");
    await tab.shows("main .mark, main .notice", ["80 / 100", "Late by 2 days: 20 is taken from the mark of 100."]);

    await tab.press("Finish");
    await tab.page.locator("[type=file]").setInputFiles("other.csv");
    await tab.shows("main .bad", /cannot be filled in/);
    await tab.page.locator("[type=file]").setInputFiles("export.csv");
    await tab.shows(".changes td", ["Two", "One (8)", "", "16"]);
    await tab.page.getByLabel("Replace One (8) of One").check();
    await tab.shows(".changes td", ["One", "One (8)", "3", "20", "Two", "One (8)", "", "16"]);
    await tab.fits("finish");
    await tab.page.getByLabel("Mark for Three").fill("0");
    await tab.page.keyboard.press("Enter");
    await tab.shows(".changes td:last-child", ["20", "16", "0"]);
    const filled = readFileSync(await tab.download("Download the gradebook"), "utf8");
    assert.equal(filled, canvas.replace("A,3", "A,20").replace("b,A,", "b,A,16").replace("c,A,", "c,A,0"));
    assert.equal(filled, shell("grade report marks --format canvas --gradebook export.csv --replace"));
    shell(`python3 -m zipfile -e '${await tab.download("Download the students' pages")}' pages`);
  });
  assert.equal(shell("ls pages; diff -r pages marks/students"), "Three.html\none.html\ntwo.html\n");
}

module.exports = { teach, tryout, finish };
