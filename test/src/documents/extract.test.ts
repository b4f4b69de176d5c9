import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { extractPage } from "../../../src/documents/extract.ts";
import { buildDocx, buildEncryptedPdf, buildPdf } from "../../support/files.ts";
import { PAGES } from "../../support/pages.ts";

const DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const extractChunks = async (content, contentType) =>
  (await extractPage({ url: "file:///a", title: "a", content, contentType, isFile: true })).blocks;
const extractText = async (...args) => (await extractChunks(...args)).map(({ text }) => text).join("\n");

test("HTML keeps its headings, tables and declared encoding, and drops its menus", async () => {
  const html = `<meta charset="windows-1252"><title>T</title><nav><a href="/">Home menu</a></nav><article><h2>Café</h2><p>“${PAGES[0].text}”</p>
    <table><tr><th>Year</th><th>Ships</th></tr><tr><td>1871</td><td>10<sup>3</sup></td></tr></table></article>`;
  const blocks = await extractChunks(iconv.encode(html, "windows-1252"), "text/html");
  expect(blocks[0]).toMatchObject({ heading: "Café", text: expect.stringMatching(/^“Varnholm/) });
  expect(blocks.at(-1).text).toContain("Year: 1871 | Ships: 10^3");
});

test.each([
  ["plain", Buffer.from("Town,Crêpes sold\nÅby,12\n")],
  ["a BOM and semicolons", Buffer.from("\ufeffTown;Crêpes sold\r\nÅby;12\r\n;\r\n")],
  ["UTF-16 and tabs", iconv.encode("Town\tCrêpes sold\r\nÅby\t12\r\n", "utf-16le", { addBOM: true })],
  ["a declared separator", Buffer.from('sep=;\n"Town";"Crêpes sold"\n"Åby";"12"')],
])("a CSV file saved with %s", async (_, bytes) =>
  expect(await extractText(bytes, "text/csv")).toBe("Town: Åby | Crêpes sold: 12"),
);

test("PDF pages and Word headings are preserved", async () => {
  expect(await extractChunks(buildPdf([[], ["The tower is", "tall."]]), "")).toEqual([
    { text: "The tower is tall.", heading: "", pdfPage: 2 },
  ]);
  expect(await extractChunks(buildDocx("Lamp", "It burns."), DOCX)).toEqual([{ text: "It burns.", heading: "Lamp" }]);
});

test.each([
  ["encrypted", buildEncryptedPdf, "application/pdf"],
  ["holds no text", () => buildPdf([[]]), "application/pdf"],
  ["unpacks to more than the limit", () => buildDocx("x", "a".repeat(101 * 2 ** 20)), DOCX],
])("extraction fails with the reason: %s", (reason, createFile, contentType) =>
  expect(extractChunks(createFile(), contentType)).rejects.toThrow(reason),
);

test("one stray NUL does not make a text file binary", async () => {
  expect(await extractText(Buffer.from("The tower is\0 47 metres tall."), "text/plain")).toBe(
    "The tower is 47 metres tall.",
  );
});

test.each(["utf-8", "windows-1252"])("HTML in %s that declares no encoding is decoded", async (encoding) => {
  const text = "Le café est très cher à Genève, même en été.";
  expect(await extractText(iconv.encode(`<p>${text}</p>`, encoding), "text/html")).toBe(text);
});
