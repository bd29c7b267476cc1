import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { check, recheck, renderSpecs } from "../../src/index.ts";
import { BILLING, centsSpec, shadowFiles, specRepo } from "../specs/support.ts";
import { signalbox } from "../support/cli.ts";
import { optionalProgram } from "../support/programs.ts";
import { formats, MARKUP, openBusyShop, roundWith, staleRepo } from "./fixtures.ts";

const executablePath = optionalProgram("chromium", "chromium-browser", "google-chrome");
const AWKWARD = `${MARKUP} ${"long".repeat(60)}`;

/** Each page, with `text` where an outsider has a say. */
const PAGES = {
  review: async (text = "half returns a quarter.") => formats.review.html(roundWith(text)),
  scan: async (text?) => formats.scan.html(await (await openBusyShop(text)).dry({ refute: true, sandbox: false })),
  specs: async (text?) => formats.specs.html(await renderSpecs({ cwd: staleRepo(text).root })),
  recheck: async (text?) => formats.recheck.html(await recheck({ cwd: staleRepo(text).root, from: "issues.json" })),
  async check(text = "Tidy") {
    const repo = staleRepo().edit("src/tax.ts", "floor", "ceil");
    repo.commit(text);
    return formats.check.html(await check({ cwd: repo.root }));
  },
};

test("specs render writes a page by its extension, and replaces no file but its own", async () => {
  const repo = staleRepo().write({ "index.html": "<p>Ours</p>" });
  const render = (...args) => signalbox(repo.root, ["specs", "render", ...args]);
  expect((await render("-o", "specs.html")).stdout).toContain("Wrote 3 specs");
  expect((await render("billing", "-o", "specs.html", "--format", "html")).code).toBe(0);
  expect(repo.read("specs.html")).toContain("<h1>2 specs, 1 drifted</h1>");
  expect((await render("-o", "index.html")).code).toBe(1);
  expect(repo.read("index.html")).toBe("<p>Ours</p>");
});

test("the feature tree loses no spec to a circle of parents or a feature that does not exist", async () => {
  const repo = specRepo();
  const features = [
    { ...BILLING, parent: "tax" },
    { ...BILLING, feature_id: "tax", parent: "billing" },
  ];
  const specs = [centsSpec(), { ...centsSpec(), spec_id: "lost/intent/one", feature_name: "lost" }];
  repo.write(shadowFiles(specs, { last_commit_hash: repo.base }, features));
  const page = formats.specs.html(await renderSpecs({ cwd: repo.root }));
  expect([page.match(/class="feature"/g).length, page.match(/class="spec"/g).length]).toEqual([3, 2]);
});

describe.runIf(executablePath)("in Chromium", () => {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  }, 60_000);
  afterAll(() => browser?.close(), 60_000);

  /** The test fails if the page logs an error or asks for anything. */
  async function open(html, options = {}) {
    const page = await browser.newPage({ offline: true, ...options });
    const problems = [];
    page.on("request", (request) => problems.push(request.url()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(problems).toEqual([]);
    });
    await page.setContent(html);
    return page;
  }

  test.each(Object.keys(PAGES))(
    "%s keeps markup as text, fits a phone, and passes axe in light and dark",
    async (name) => {
      // With the policy off, only the escaping stands between the markup and the browser.
      const page = await open(await PAGES[name](AWKWARD), { bypassCSP: true });
      await page.evaluate("for (const details of document.querySelectorAll('details')) details.open = true");
      expect(await page.locator("main").innerText()).toContain(MARKUP.slice(0, 50));
      expect(await page.evaluate("[window.ran, document.images.length, document.scripts.length]")).toEqual([
        undefined,
        0,
        1,
      ]);

      await page.evaluate(axe.source);
      const backgrounds = new Set();
      for (const [colorScheme, width] of [
        ["light", 1100],
        ["dark", 320],
      ]) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 800 });
        expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
        const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
        expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
        backgrounds.add(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
      }
      expect(backgrounds.size).toBe(2);
    },
  );

  test("a review shows its funnel, and a finding's code, both outputs of its probe and its fix", async () => {
    const page = await open(await PAGES.review("n / 2"));
    expect(await page.locator("h1").innerText()).toBe("Conditional: 2 findings stand");
    expect(await page.locator(".funnel b").allInnerTexts()).toEqual(["6", "5", "3", "2", "1"]);
    const finding = page.locator("#critical-MAJ-1");
    const shown = await Promise.all(
      [".cited", ".red samp", ".green samp", "del", "ins"].map((part) => finding.locator(part).innerText()),
    );
    expect(shown.map((text) => text.split("\n")[0])).toEqual([
      "exports.half = (n) => n / 4;",
      "half(8) = 2",
      "half(8) = 4",
      "n / 4",
      "n / 2",
    ]);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    expect(await finding.locator(".cited").isVisible()).toBe(false);
  });

  test("a backlog is filtered and sorted with the keyboard alone", async () => {
    const page = await open(await PAGES.recheck());
    const issues = () => page.locator("tbody tr:visible td:first-child").allInnerTexts();
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press("Tab");
    await page.keyboard.type("LOADconfig");
    expect([await issues(), await page.locator("output").innerText()]).toEqual([["#9"], "1 of 4"]);
    await page.keyboard.type(" nowhere");
    expect(await page.getByText("No issues match.").isVisible()).toBe(true);
    await press("ControlOrMeta+a", "Backspace", "Tab", "Space");
    expect((await issues()).sort()).toEqual(["#112", "#9"]);
    await press("Space", "Tab", "Tab", "Tab", "Enter");
    expect(await issues()).toEqual(["#9", "#10", "#31", "#112"]);
    await press("Enter");
    expect(await issues()).toEqual(["#112", "#31", "#10", "#9"]);
    expect(await page.locator("[aria-sort=descending]").innerText()).toBe("Issue");
  });

  test("the feature tree adds up coverage and drift, and a filter opens the branches that match", async () => {
    const page = await open(await PAGES.specs());
    const branches = async () =>
      (await page.locator(".feature:visible > summary").allInnerTexts()).map((text) => text.replace(/\s+/g, " "));
    expect(await branches()).toEqual([
      "Billing 2 specs 1 drifted 2 of 3 files",
      "Tax 1 spec 1 of 1 file",
      "Platform 1 spec 1 drifted 0 of 1 file",
    ]);
    await page.getByRole("searchbox").fill("favour");
    expect(await branches()).toHaveLength(2);
    expect(await page.locator(".spec:visible").allInnerTexts()).toEqual([
      expect.stringContaining("Tax is rounded down"),
    ]);
  });

  test("with scripts off, every row shows and no filter does", async () => {
    const page = await open(await PAGES.recheck(), { javaScriptEnabled: false });
    expect([await page.locator("tbody tr:visible").count(), await page.locator("input").isVisible()]).toEqual([
      4,
      false,
    ]);
  });
});
