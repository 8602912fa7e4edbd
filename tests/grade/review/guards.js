// What must not go wrong: two tabs, markup, another origin, and an old folder.
const assert = require("node:assert/strict");
const { once } = require("node:events");
const { createServer } = require("node:http");

const { scores, simpleClass } = require("./classes.js");
const { review, shell } = require("./harness.js");

async function tabs(browser) {
  simpleClass({ "class/s01.py": "print('no')" });
  await review(browser, async (open) => {
    const [first, second] = [await open(), await open()];
    await second.page.getByLabel("Total", { exact: true }).fill("20");
    await first.reach("m", "[name=total]");
    await first.enter("90");
    await second.shows("main .mark", ["90 / 100"]);
    await second.press("Save");
    await second.shows("#message", /s01 was changed elsewhere since you looked, so nothing was saved/);
    assert.deepEqual(scores(), [90]);
    await second.press("Save");
    await first.shows("main .mark", ["20 / 100"]);
  });
}

async function safety(browser) {
  const markup = "<img src=x onerror=document.title=1><b id=owned>";
  simpleClass({ [`class/${markup}/${markup}.py`]: `import sys\nprint("${markup}")\nsys.exit("</pre>${markup}")\n` });
  await review(browser, async (open, address) => {
    const tab = await open();
    await tab.reach("n", "[name=note]");
    await tab.enter(markup);
    await tab.shows("#message", /Saved/);
    await tab.press("Run");
    for (const place of [
      "main h2",
      "#groups",
      ".source button",
      ".listing",
      ".shown",
      ".terminal",
      ".decisions",
      "#message",
    ]) {
      await tab.shows(place, new RegExp(markup));
    }
    await tab.fits("markup");
    assert.equal(await tab.page.locator("img, #owned").count(), 0);

    // A page of another origin, which this test serves, gets nothing even though it knows the address.
    const other = createServer((_, response) => response.end("<title>other</title>")).listen(0, "127.0.0.1");
    await once(other, "listening");
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${other.address().port}/`).finally(() => other.close());
    const body = JSON.stringify({ students: [{ name: markup }], edits: [{ set: { kind: "total", points: 100 } }] });
    await page.evaluate(
      ([url, body]) => fetch(url, { method: "POST", mode: "no-cors", body }).catch(() => {}),
      [`${address}api/decide`, body],
    );
    assert.deepEqual(scores(), [0]);
    assert.equal((await fetch(`${address}api/decide`, { method: "POST", body })).status, 200);
    assert.deepEqual(scores(), [100]);
  });
}

async function release(browser) {
  shell("cp -r $FIXTURES/version-1/marks .");
  await review(browser, async (open) => {
    const tab = await open();
    await tab.shows("#groups li", ["prompt0", "paper80", "right100"]);
    await tab.shows(".runs", /Expected/);
    await tab.shows(".source", /The source is not kept here/);
    await tab.visit("paper");
    await tab.shows(".decisions", /Marked 80 .* Handed in on paper/);
    assert.equal(shell("diff -r marks $FIXTURES/version-1/marks"), "");
    await tab.reach("m", "[name=total]");
    await tab.enter("85");
    await tab.shows(".decisions", /Marked 85 .* Handed in on paper/);
  });
  assert.deepEqual(scores(), [85, 0, 100]);
}

module.exports = { tabs, safety, release };
