import { expect, test } from "vitest";
import { detectPlaceholderPage } from "../../../src/documents/low-content.ts";

const HIT = { title: "Mooring permits", snippet: "A mooring permit in the harbour costs £214 for each season." };
const SENTENCE = "The harbour office issues a mooring permit within a week. ";
const detectCode = (title, text, hit?) =>
  detectPlaceholderPage({ url: "", title, blocks: [{ text, heading: "" }] }, hit)?.code;

test.each([
  ["Just a moment...", SENTENCE, "bot_check"],
  ["Harbour", "We need to verify that you are a person before you go on.", "bot_check"],
  ["404 | Harbour", SENTENCE, "page_not_found"],
  ["Harbour - Page not found", SENTENCE.repeat(20), "page_not_found"],
  ["Seite nicht gefunden", SENTENCE, "page_not_found"],
  ["Harbour", "The page you are looking for does not exist, so try the menu.", "page_not_found"],
  ["How to fix a page not found error", SENTENCE, undefined],
  ["Room 404", SENTENCE, undefined],
  ["", SENTENCE, undefined],
  ["Just a moment", SENTENCE.repeat(40), undefined],
])("the page %j with the text %j has the reason %s", (title, text, expected) => {
  expect(detectCode(title, text)).toBe(expected);
});

test("a short page that matches neither the title nor the snippet of its hit is not that page", () => {
  const text = "Odota hetki, tarkistamme selaimesi ennen kuin pääset jatkamaan sivustolle.";
  expect(detectCode("Hetkinen", text, HIT)).toBe("unexpected_page");
  expect(detectCode("Mooring permits", text, HIT)).toBeUndefined();
  expect(detectCode("Hetkinen", text, { title: "", snippet: "" })).toBeUndefined();
});
