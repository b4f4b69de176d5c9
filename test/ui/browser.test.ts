import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { marked } from "marked";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { SUFFICIENT_REPLY } from "../support/mock-model.ts";
import { PAGES, QUESTION } from "../support/pages.ts";
import { createTestEnvironment } from "../support/test-environment.ts";

const executablePath = process.env.PATH.split(delimiter)
  .flatMap((directory) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(directory, name)))
  .find(existsSync);
const INJECTED_MARKUP = '<img src=x onerror="document.title=1">](x) **b**';
const pages = [{ ...PAGES[0], url: 'https://coast.example/a(b)"c', title: `Varnholm Lighthouse ${INJECTED_MARKUP}` }];

test("text from pages and the user stays text in Markdown", async () => {
  const html = await marked(
    (await (await createTestEnvironment({ pages })).research(`${QUESTION} ${INJECTED_MARKUP}`)).markdown,
  );
  expect(html).not.toMatch(/<img|<strong/);
  expect(html.match(/href="[^"]*"/g)).toEqual(['href="https://coast.example/a%28b%29%22c"']);
});

test.skipIf(!executablePath && !process.env.CI)(
  "report.html shows a quotation on hover, focus and tap, fits a phone, and makes no request",
  async () => {
    // The writer's answer has two citations, and a finding has one.
    const { research } = await createTestEnvironment({ pages, script: { researcher: SUFFICIENT_REPLY } });
    const { folder } = await research(`${QUESTION} ${INJECTED_MARKUP}`);
    const browser = await chromium.launch({
      executablePath,
      chromiumSandbox: process.getuid?.() !== 0,
      args: ["--disable-gpu", "--disable-quic"],
    });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 360, height: 640 }, hasTouch: true, colorScheme: "dark" });
    const [reportUrl, requests] = [pathToFileURL(join(folder, "report.html")).href, []];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(reportUrl);
    const listVisibleQuotes = () => page.locator(".card:visible q").allTextContents();
    const quote = "The tower is 47 metres tall and was first lit on 3 May 1871.";
    expect(await listVisibleQuotes()).toEqual([]);
    await page.locator(".number").nth(1).hover();
    expect(await listVisibleQuotes()).toEqual([quote]);
    expect(await page.locator(".card:visible a").getAttribute("href")).toContain(
      "#:~:text=The%20tower%20is%2047%20metres,lit%20on%203%20May%201871.",
    );
    await page.mouse.move(0, 0);
    await page.keyboard.press("Tab");
    expect(await listVisibleQuotes()).toEqual([expect.stringContaining("northern tip")]);
    await page.locator("h1").tap();
    await page.locator(".number").nth(1).tap();
    expect(await listVisibleQuotes()).toEqual([quote]);
    const pageProperties = await page.evaluate(() => [
      document.documentElement.scrollWidth,
      getComputedStyle(document.body).backgroundColor,
      document.images.length,
      document.title,
    ]);
    expect([...pageProperties, requests]).toEqual([
      360,
      "rgb(21, 24, 29)",
      0,
      `${QUESTION} ${INJECTED_MARKUP}`,
      [reportUrl],
    ]);
  },
);
