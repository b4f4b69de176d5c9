import { expect, test } from "vitest";
import { extractLines } from "../../../support/passages.ts";

const PROSE =
  "<p>The ferry leaves the north pier at dawn, calls at both islands, and returns before the evening tide.</p>";
const ARTICLE = `<div class="post">${PROSE.repeat(8)}</div>`;

async function readPage(body, url = "https://coast.example/ferry") {
  const html = `<html><head><title>Ferry | Coast</title></head><body><nav><a href="/">Home menu</a></nav>${body}</body></html>`;
  return (await extractLines(html, "text/html", { isFile: false, url })).join("\n");
}

test.each([
  [
    "replies",
    `<section class="replies"><h2>Replies</h2><div><p>Take the bus.</p></div></section>`,
    "{Replies} Take the bus.",
  ],
  ["further posts", `<div class="post"><div>Take the bus.</div></div>`, "Take the bus."],
  [
    "a panel",
    `<h2><button aria-controls="a">Dogs?</button></h2><div id="a" hidden>On a lead.</div>`,
    "{Dogs?} On a lead.",
  ],
  ["a tab", `<div role="tabpanel" style="display:none"><p>On a lead.</p></div>`, "On a lead."],
  [
    "a section named after its heading",
    `<section id="social-security"><h2>Social security</h2><p>It is paid monthly.</p></section>`,
    "paid monthly",
  ],
  ["details", "<details><summary>Dogs?</summary>On a lead.</details>", "{Dogs?} On a lead."],
  ["a table", "<div><table><tr><th>Pier<th>Fare<tr><td>East<td>5</table></div>", "Pier: East | Fare: 5"],
  [
    "a list of links",
    `<p>It calls at:</p><ul><li><a href="/a">Holm</a><li><a href="/b">Skerry</a></ul>`,
    "Holm\nSkerry",
  ],
])("a web page keeps %s", async (_, html, expected) => {
  expect(await readPage(`<main><h1>Ferry</h1>${ARTICLE}${html}</main>`)).toContain(expected);
});

test.each([
  ["hidden text", `<div style="display:none"><p>TEXT</p></div>`],
  ["a sidebar", "<aside><p>TEXT</p></aside>"],
  ["related articles", `<div class="related"><p>TEXT</p></div>`],
  ["the comments on an article", `<div id="comments"><div class="reply"><p>TEXT</p></div></div>`],
])("a web page drops its menu and %s", async (_, html) => {
  const noise = "Unrelated words that are long enough to be taken for a paragraph of the article, were they in it.";
  const text = await readPage(`<main><h1>Ferry</h1>${ARTICLE}${html.replace("TEXT", noise)}</main>`);
  expect(text).toContain("north pier");
  expect(text).not.toMatch(/Unrelated|Home menu/);
});

test("the comments of a discussion are replies", async () => {
  const body = `${ARTICLE}<div class="comments"><div class="comment"><p>Take the bus.</p></div></div>`;
  expect(await readPage(body, "https://coast.example/forum/7")).toContain("Take the bus.");
});

test("a page that is only a table keeps its headers", async () => {
  expect(await readPage("<table><tr><th>Pier<th>Fare<tr><td>East pier by the old fish market<td>£5</table>")).toBe(
    "Pier: East pier by the old fish market | Fare: £5",
  );
});

test.each([
  ['<h1>Ferry</h1><div class="body--withSidebar">', "</div>"],
  ["<noscript><h1>Ferry</h1>", "</noscript>"],
])("the replies of a thread inside %s are kept", async (open, close) => {
  const body = `${open}<div>${ARTICLE}</div><article class="message"><div>Take the bus</div></article>${close}`;
  expect(await readPage(body, "https://coast.example/threads/7")).toContain("Take the bus");
});
