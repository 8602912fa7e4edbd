// Going through the queue, and deciding.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");

const { CONVERT, WRONG, messyClass, scores } = require("./classes.js");
const { review, shell, stored, until, write } = require("./harness.js");

async function queue(browser) {
  messyClass();
  await review(browser, async (open) => {
    const tab = await open();
    const titles = "#groups h3, #groups section > a";
    await tab.shows(titles, [
      "Needs you",
      "Which file is the program?(1)",
      "No program to run(3)",
      "Marked",
      "Mistake: negative-index(2)",
      "Full marks(1)",
    ]);
    await tab.page.locator("#groups").getByRole("link", { name: "No program to run" }).click();
    await tab.page.getByLabel("Include s06").uncheck();
    await tab.fits("group");
    await tab.reach("m", "[name=total]");
    await tab.enter("15");
    await tab.shows("#tally", /7 students, 2 waiting/);
    assert.deepEqual(scores(), [100, 60, 60, null, 15, null, 15]);
    await tab.press("Undo");
    await tab.shows("#tally", /4 waiting/);
    assert.deepEqual(scores(), [100, 60, 60, null, null, null, null]);
  });
}

async function student(browser) {
  messyClass();
  await review(browser, async (open) => {
    const tab = await open();
    const { keyboard } = tab.page;
    // From here on, the keyboard alone.
    for (const key of "jjjjjk") await keyboard.press(key);
    await tab.shows("main h2", ["s02"]);
    assert.deepEqual(await tab.texts(".code > :last-child"), WRONG.trimEnd().split("\n"));
    assert.ok((await tab.texts(".code .keyword")).includes("import"));
    await tab.shows(".runs figcaption", ["Input", "Expected", "Printed"]);
    assert.ok((await tab.texts(".runs .grid mark")).length > 0);
    await tab.reach("s", ".listing");
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await keyboard.press(key);
    await tab.enter("A row of -1 is the last row in Python");
    await tab.shows(".code:nth-child(3) + p.remark", /last row/);
    await tab.fits("student");
    await tab.reach("r", "select");
    await keyboard.press("ArrowDown");
    await tab.shows(
      ".runs section:first-child > div > p",
      new RegExp(
        stored()
          .s02.cases.find((own) => own.message)
          .message.slice(0, 15),
      ),
    );
    await tab.reach("m", "[name=total]");
    await tab.enter("70", "Control+Enter");
    await tab.shows("main h2", ["s03"]);
    await tab.page.locator("[name=total]:focus").waitFor();
    await tab.enter("65,5");
    await tab.shows("main .mark", ["65.5 / 100"]);
    await keyboard.press("Escape");
    await keyboard.press("u");
    await tab.shows("main .mark", ["60 / 100"]);
    assert.deepEqual(scores().slice(0, 3), [100, 70, 60]);
    await tab.visit("s01");
    await tab.shows(".runs figcaption", ["Input", "Transcript"]);
  });
  assert.match(readFileSync("marks/students/s02.html", "utf8"), /s02\.py, line 3[^]*A row of -1/);
}

async function decide(browser) {
  const toml =
    'version = 1\nbase = "tobin"\njudge = "rules"\npoints = 90\n[rubric]\nstyle = { points = 10, text = "Clear names" }\n';
  write({ "own/assignment.toml": toml, "class/s01.py": CONVERT.replace("08b", "b") });
  const grade = () => shell("grade class own class --cases 0 --out marks");
  grade();
  const lost = stored().s01.rules.find((rule) => rule.score < rule.max_score);
  await review(browser, async (open) => {
    const tab = await open();
    const field = (name) => tab.page.getByLabel(name, { exact: true });
    await tab.shows("main .mark", ["No mark yet"]);
    await tab.shows(".shown kbd", /^\d+$/);
    await tab.fits("rules");
    await field("style").fill("11");
    await tab.press("Save");
    await tab.shows("#message", /style must be from 0 to 10, not 11/);
    await field("style").fill("7");
    await field(lost.rule).fill(String(Math.round(lost.max_score * 100) / 100));
    await field("Bonus").fill("5");
    await field("Note").fill("Pad to eight digits");
    // A comment of one's own in between is no conflict, and loses nothing that is typed.
    await tab.page.locator(".at").first().click();
    await tab.enter("Good prompt");
    await tab.shows("p.remark", ["Good prompt"]);
    await tab.press("Save");
    await tab.shows("main .mark", ["102 / 100"]);
    await tab.press("Remove bonus");
    await tab.shows("main .mark", ["97 / 100"]);

    write({ "class/s01.py": CONVERT });
    grade();
    await tab.shows("#groups section > a", ["Changed since you decided(1)"]);
    await tab.press("Keep my decisions");
    await tab.shows("#tally", /none waiting/);

    await tab.press("Finish");
    await field("Name").fill("s02");
    await field("Mark").fill("0");
    await tab.press("Give this mark");
    await tab.shows("#tally", /2 students/);
    assert.deepEqual(scores(), [97, 0]);
    await until(
      () => readFileSync("marks/marks.csv", "utf8"),
      /s01,graded,97,100,.*Pad to eight digits.*\ns02,graded,0,100/,
    );
  });
}

module.exports = { queue, student, decide };
