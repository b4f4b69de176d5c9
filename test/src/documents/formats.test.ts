import { expect, onTestFinished, test, vi } from "vitest";
import { show } from "../../../graph/index.ts";
import { Extractor } from "../../../src/documents/extractor.ts";
import { detectFormat, FORMATS, findFormatByExtension } from "../../../src/documents/formats.ts";
import { createDocumentEnvironment, createLease } from "../../support/documents.ts";
import { createTempDirectory } from "../../support/test-environment.ts";

test.each(FORMATS)("the media type of $extensions selects that format", (format) => {
  expect(detectFormat(Buffer.from("text"), format.mediaType, true)).toBe(format);
});

test("a changed parser replaces the passages of an unchanged file, and an older report keeps its quotations", async () => {
  const directory = createTempDirectory({ "lease.txt": createLease(30) });
  const { researchDocuments, home } = await createDocumentEnvironment();
  const firstRun = await researchDocuments(directory);
  const format = findFormatByExtension(".txt");
  format.parserVersion++;
  // The worker runs the built parsers, so the new parser is simulated at the extractor.
  const page = { title: "lease.txt", blocks: [{ text: createLease(45), heading: "" }] };
  const extract = vi.spyOn(Extractor.prototype, "extract").mockImplementation(async ({ url }) => ({ ...page, url }));
  onTestFinished(() => {
    format.parserVersion--;
    extract.mockRestore();
  });
  expect((await researchDocuments(directory)).claims[0].citations[0].quote).toBe(createLease(45));
  expect((await show(firstRun.id, { home })).claims[0].citations[0].quote).toBe(createLease(30));
});

test("a new parser version reindexes the unchanged files of that format only", async () => {
  const directory = createTempDirectory({ "a.md": createLease(30), "b.txt": createLease(30) });
  const { askQuestion } = await createDocumentEnvironment();
  const countIndexedFiles = async () => {
    const events = [];
    await askQuestion({ docs: [directory], onEvent: (event) => events.push(event) });
    return events.filter(({ type, unit }) => type === "transfer" && unit === "files").length;
  };
  expect([await countIndexedFiles(), await countIndexedFiles()]).toEqual([2, 0]);
  const format = findFormatByExtension(".md");
  format.parserVersion++;
  onTestFinished(() => void format.parserVersion--);
  expect([await countIndexedFiles(), await countIndexedFiles()]).toEqual([1, 0]);
});
