// Drives the reports in the current folder. Usage: node browser.js PLAYWRIGHT CHROMIUM
// With SCREENSHOTS set to a folder, it leaves pictures there.
const assert = require("node:assert/strict");
const { realpathSync } = require("node:fs");
const { dirname, resolve } = require("node:path");

const { chromium } = require(dirname(realpathSync(process.argv[2])));

async function open(browser, file, options) {
  const page = await (await browser.newContext({ offline: true, ...options })).newPage();
  page.on("request", (request) => assert.match(request.url(), /^file:.*html$/));
  page.on("pageerror", assert.ifError);
  page.on("dialog", () => assert.fail("a student's script ran"));
  await page.goto(`file://${resolve(file)}`);
  assert.notEqual(await page.title(), "owned");
  return page;
}

async function checkLooks(browser, file) {
  const backgrounds = new Set();
  for (const [colorScheme, width] of [["light", 1100], ["dark", 360]]) {
    const page = await open(browser, file, { colorScheme, viewport: { width, height: 800 } });
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), `${file} scrolls sideways`);
    backgrounds.add(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
    if (process.env.SCREENSHOTS) {
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${file.split("/").pop()}-${colorScheme}.png`, fullPage: true });
    }
  }
  assert.equal(backgrounds.size, 2);
}

async function checkClass(browser) {
  const page = await open(browser, "marks/report.html");
  const names = () => page.locator("#students tbody tr:visible th").allTextContents();
  await page.locator("#filter").focus();
  // By keyboard alone: past the first heading to the score, and sort twice.
  for (const key of ["Tab", "Tab", "Enter", "Enter"]) await page.keyboard.press(key);
  assert.deepEqual((await names()).slice(0, 2), ["right", "wrong"]);
  await page.locator("#filter").fill("negative-index");
  assert.deepEqual(await names(), ["wrong"]);
  await page.getByRole("link", { name: "wrong" }).press("Enter");
  await page.waitForURL(/wrong\.html/);
  assert.doesNotMatch(await page.content(), /essay|=1\+1/);
  const mark = page.locator(".grid mark").first();
  assert.equal(await mark.evaluate((cell) => cell.ownerDocument.defaultView.getComputedStyle(cell).outlineStyle), "solid");
}

async function checkFrames(browser) {
  const page = await open(browser, "life.html");
  const label = page.locator(".frames output").first();
  assert.equal(await label.textContent(), "Frame 2 of 11, which differs");
  assert.equal(await page.locator(".frame:visible td").count(), 800);
  await page.getByRole("slider").first().press("ArrowLeft");
  assert.equal(await label.textContent(), "Frame 1 of 11");
  assert.equal(await page.locator(".frame:visible mark").count(), 0);
}

async function main() {
  const browser = await chromium.launch({ executablePath: process.argv[3], args: ["--disable-gpu", "--disable-quic"] });
  try {
    for (const file of ["marks/report.html", "marks/students/wrong.html", "marks/students/_1_1.html", "life.html"]) {
      await checkLooks(browser, file);
    }
    await checkClass(browser);
    await checkFrames(browser);
  } finally {
    await browser.close();
  }
}

main();
