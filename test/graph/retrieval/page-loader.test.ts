import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PAGES, QUESTION } from "../../support/pages.ts";
import { createTestEnvironment, sendTavilyResults } from "../../support/test-environment.ts";

const readNotes = ({ folder }) =>
  readdirSync(join(folder, "notes"))
    .map((name) => readFileSync(join(folder, "notes", name), "utf8"))
    .join("");

test("duplicates, tracking parameters, blocked, low-content and irrelevant pages are dropped with their reasons", async () => {
  const createHit = (url, raw_content = PAGES[0].text) => ({ url, raw_content, title: raw_content.slice(0, 8) });
  const hits = [
    createHit("https://a.example/x"),
    createHit("https://a.example/x?utm_source=z"),
    createHit("https://b.example/x"),
    createHit("https://news.bad.example/x"),
    createHit("https://c.example/jam", PAGES[4].text),
  ];
  const onWebRequest = ({ query, sendJson, url, response }) =>
    query ? sendTavilyResults(sendJson, [...hits, createHit(`${url.origin}/thin`, "Hi")]) : response.end("Hi");
  const { research } = await createTestEnvironment({ onWebRequest });
  const result = await research(QUESTION, { block: ["bad.example"] });
  expect(result.markdown).toContain("Pages read: 1.");
  for (const reason of ["duplicate of https://a.example/x", "blocked domain", "irrelevant", "thin page"])
    expect(readNotes(result)).toContain(`dropped, ${reason}`);
});

test("a URL in the question is read as a source", async () => {
  const { research, webServer } = await createTestEnvironment({
    onWebRequest: ({ query, sendJson }) => query && sendTavilyResults(sendJson, []),
  });
  expect((await research(`What does ${webServer.url}/page/1 say about the company?`)).sources).toEqual([
    { number: 1, title: "Skerry Works", url: `${webServer.url}/page/1` },
  ]);
});
