// A teacher's work on the review page, in a real browser. Usage: node scenes.js PLAYWRIGHT CHROMIUM SCENE
const { realpathSync } = require("node:fs");
const { dirname } = require("node:path");

const { chromium } = require(dirname(realpathSync(process.argv[2])));

const SCENES = {
  ...require("./marking.js"),
  ...require("./helping.js"),
  ...require("./questions.js"),
  ...require("./guards.js"),
  ...require("./losses.js"),
  ...require("./reading.js"),
  ...require("./week.js"),
};

async function main() {
  const scene = SCENES[process.argv[4]];
  const browser = await chromium.launch({ executablePath: process.argv[3], args: ["--disable-gpu", "--disable-quic"] });
  try {
    await scene(browser);
  } finally {
    await browser.close();
  }
}

main();
