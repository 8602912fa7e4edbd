// The ways in which a mark could be lost or spoilt.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");

const { scores, simpleClass } = require("./classes.js");
const { review, shell, stored, write } = require("./harness.js");

const OK = "print('ok')";

/** Holds back the page's saves until the function that it returns is called. */
async function stallSaves(tab) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await tab.page.route("**/api/decide", (route) => released.then(() => route.continue()));
  return release;
}

async function typeahead(browser) {
  simpleClass({ "class/a.pdf": "", "class/b.pdf": "", "class/c.pdf": "", "class/nguyễn.py": OK });
  await review(browser, async (open) => {
    const tab = await open();
    const { keyboard } = tab.page;
    let release = await stallSaves(tab);
    await keyboard.press("m");
    for (const mark of ["32", "10", "7,5"]) await tab.enter(mark, "Control+Enter");
    release();
    await tab.shows("main h2", ["Finish"]);
    assert.deepEqual(scores(), [32, 10, 7.5, 100]);

    await tab.page.goBack();
    await tab.shows("main h2", ["c"]);
    await tab.visit("b");
    await keyboard.press("u");
    await tab.shows("main .mark", ["No mark yet"]);
    assert.deepEqual(scores(), [32, null, 7.5, 100]);
    await keyboard.press("U");
    await tab.shows("main .mark", ["10 / 100"]);

    await keyboard.press("/");
    await tab.enter("nguyen");
    await tab.shows("main h2", ["nguyễn"]);
    await keyboard.press("u");
    await tab.shows("#message", /Nothing was undone. The last change is the mark for b/);
    await keyboard.press("m");
    await tab.enter("1,000");
    await tab.shows("#message", /could be thousands or a fraction/);

    // What follows a refused mark was meant for the next student, and goes to nobody.
    release = await stallSaves(tab);
    await tab.page.getByLabel("Total", { exact: true }).fill("320");
    await keyboard.press("Control+Enter");
    await tab.enter("45");
    release();
    await tab.shows("#message", /not 320 \(What you typed next was not entered: 45 ⏎\)/);
    assert.deepEqual(scores(), [32, 10, 7.5, 100]);
  });
}

async function keeping(browser) {
  const toml = "[rubric]\nstyle = 10\nnames = 10\n[late]\nper_day = 10\nextensions = { one = 2, nobody = 1 }\n";
  const files = { "class/one_11_1_a.py": "import b\nb.say()", "class/one_11_2_b.py": `def say():\n    ${OK}` };
  simpleClass({ ...files, "class/two_12_3_a.py": OK }, toml);
  await review(browser, async (open) => {
    const tab = await open();
    const field = (name) => tab.page.getByLabel(name, { exact: true });
    assert.equal(await field("Extension").inputValue(), "2");
    await tab.page.locator(".at").first().click();
    await tab.page.keyboard.type("Half a thought");
    await tab.press("b.py");
    await tab.shows(".listing", /def say/);
    await tab.shows(".source .actions button", ["a.py (graded)", "b.py"]);
    await tab.press("a.py (graded)");
    assert.equal(await field("Comment on line 1").inputValue(), "Half a thought");
    await tab.press("Comment");
    await tab.shows("p.remark", ["Half a thought"]);

    await field("style").fill("3");
    await tab.press("Save");
    await tab.shows("#message", /Saved: style/);
    await tab.page.keyboard.press("Escape");
    await tab.page.keyboard.press("g");
    await tab.shows(".members small", /not marked yet: names;.*\nnot marked yet: style, names;/);
    await field("style").fill("9");
    await field("names").fill("5");
    await tab.press("Save");
    await tab.shows("#message", /What was decided before is kept for one\./);
    assert.deepEqual(scores(), [108, 114]);
    await tab.press("Finish");
    await tab.shows("main .urgent", /extension for "nobody"/);
  });
}

async function absent(browser) {
  simpleClass({ "class/onestudent_11_1_a.py": OK });
  const canvas = `Student,ID,SIS Login ID,Lab (8),Quiz (9)
Points Possible,,,,5
"One, Student",11,s1,,
"Two, Student",12,s2,,
"Three, Student",13,s3,4,
"Four, Student",14,s4,EX,
`;
  const moodle = "First name,Last name,Email address,Assignment: one (Real)\nTest,Student,t@example.edu,-\n";
  write({ "export.csv": canvas, "moodle.csv": moodle });
  await review(browser, async (open) => {
    const tab = await open();
    const field = (name) => tab.page.getByLabel(name, { exact: true });
    await tab.press("Finish");
    await field("Name").fill("One, Student");
    await field("Mark").fill("0");
    await tab.page.keyboard.press("Enter");
    await tab.shows("#message", /onestudent has handed something in/);
    await field("Name").fill("");
    await field("Mark").fill("");

    await tab.page.locator("[type=file]").setInputFiles("moodle.csv");
    await tab.shows("option", ["Choose the column", "Assignment: one (Real)", "A new column, one"]);
    await tab.page.locator("[type=file]").setInputFiles("export.csv");
    await tab.shows("option", ["Choose the column", "Lab (8)", "Quiz (9)", "A new column, one"]);
    await tab.shows("main .urgent", /Choose the column for these marks/);
    await field("Column").selectOption("Lab (8)");
    await field("Maximum").fill("20");
    await tab.press("Use this maximum");
    const list = '[aria-label="In the gradebook, with no submission"]';
    await tab.shows(list, /The cell is empty.*The cell holds 4.*Four, Student: excused/);
    await field("Mark for Three, Student").fill("50");
    await field("Mark for Two, Student").fill("0");
    await tab.page.keyboard.press("Enter");
    await tab.shows(".changes td:last-child", ["20", "20", "0"]);
    assert.equal(await field("Mark for Three, Student").inputValue(), "50");
    await field("Mark for Three, Student").press("Enter");
    await tab.shows(".occupied td", ["", "Three, Student", "Lab (8)", "4", "10"]);
    await tab.fits("occupied");

    // One comes under the site's id, and the other under a login.
    write({ "later/twostudent_12_2_a.py": OK, "s3.py": OK });
    shell("grade class one later --out marks; grade run one s3.py --out marks");
    await tab.shows("#groups section > a", ["Changed since you decided(2)", "Full marks(1)"]);
    assert.deepEqual(Object.keys(stored()), ["onestudent", "s3", "twostudent"]);
    await tab.visit("twostudent");
    await tab.reach("m", "[name=total]");
    await tab.enter("90");
    await tab.shows("main .mark", ["90 / 100"]);
    await tab.press("Finish");
    await tab.shows(".changes td:last-child", ["20", "20", "18"]);
    const filled = readFileSync(await tab.download("Download the gradebook"), "utf8");
    assert.equal(filled, canvas.replace(",,5", ",20,5").replace("s1,", "s1,20").replace("s2,", "s2,18"));
  });
}

module.exports = { typeahead, keeping, absent };
