// A week of a course: a lab from a course site, earlier attempts, two markers and the feedback.
const assert = require("node:assert/strict");

const { review, shell, stored, write } = require("./harness.js");

const SQUARE = "print(int(input()) ** 2)\n";
const TWICE = "print(2 * int(input()))\n";

function writeLabAndClass() {
  for (const number of [3, 4, 5, 7]) {
    for (const [exercise, answer] of Object.entries({ square: number * number, twice: 2 * number })) {
      write({ [`lab/${exercise}/cases/${number}.in`]: `${number}\n`, [`lab/${exercise}/cases/${number}.ans`]: `${answer}\n` });
    }
  }
  write({
    "class/1-9 - Student One - Oct 5, 2026 900 AM/square.py": "print('first try')\n",
    "class/1-9 - Student One - Oct 5, 2026 930 AM/square.py": SQUARE,
    "class/1-9 - Student One - Oct 5, 2026 930 AM/b.py": "print(6)\n",
    "class/2-9 - Student Two - Oct 5, 2026 900 AM/twice.py": TWICE,
  });
}

async function week(browser) {
  writeLabAndClass();
  shell("grade class lab class --out one && cp -r one two");
  shell("grade mark one 2 60 --by First && grade mark two 2 80 --by Second && grade report one two --out marks");
  await review(browser, async (open) => {
    const tab = await open();
    await tab.visit("Student One");
    await tab.shows('[aria-label="Exercises"] li', ["square (square.py): 50 / 50", "twice: no mark yet"]);
    await tab.shows("details:has(figure)", /Attempt 1 \(2026-10-05 09:00\): 0 \/ 100.*first try/s);
    await tab.press("b.py");
    await tab.fits("lab");
    await tab.press("Grade as twice");
    await tab.shows('[aria-label="Exercises"] li', /twice \(b.py\): 12.5 \/ 50/);

    await tab.visit("Student Two");
    await tab.fits("disagreement");
    await tab.page.locator(".decisions li", { hasText: "Second" }).getByRole("button", { name: "Keep this one" }).click();
    await tab.shows(".decisions li", /^Marked 80[^\n]*$/);

    await tab.page.keyboard.press("Escape");
    await tab.page.keyboard.press("f");
    const zip = await tab.download("Download the feedback for D2L Brightspace");
    assert.match(shell(`python3 -m zipfile -l ${zip}`), /930 AM\/feedback.html.*\n2-9 - Student Two/);
    await tab.fits("finish-with-feedback");
  });
  assert.deepEqual([stored()["Student One"].score, stored()["Student Two"].score], [62.5, 80]);
}

module.exports = { week };
