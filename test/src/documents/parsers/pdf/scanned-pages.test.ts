import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Extractor } from "../../../../../src/documents/extractor.ts";
import { findTesseract, ocrContext } from "../../../../../src/documents/ocr-context.ts";
import { createDocumentEnvironment, createLease } from "../../../../support/documents.ts";
import {
  buildDrawnPdf,
  drawLines,
  drawText,
  PROSE_LINES,
  readBlocks,
  readTexts,
  scanContent,
} from "../../../../support/pdf.ts";
import { createTempDirectory } from "../../../../support/test-environment.ts";

const IMAGE_PAGE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \xff\nEI Q\n";
const TEXT_PAGE = drawText(50, 100, "A typed cover letter.");

afterEach(() => vi.unstubAllEnvs());

test("the scanned page of a mixed file is recognized and marked as OCR", { timeout: 120_000 }, async ({ skip }) => {
  skip(!findTesseract(), "tesseract is not on the path");
  expect(await readBlocks([TEXT_PAGE, await scanContent(drawLines(50, 100, PROSE_LINES))])).toEqual([
    { text: "A typed cover letter.", heading: "", pdfPage: 1 },
    { text: PROSE_LINES.join(" "), heading: "", pdfPage: 2, isOcr: true },
  ]);
});

test("an invisible text layer over a scan is marked as OCR", async () => {
  expect(await readBlocks([`${IMAGE_PAGE} 3 Tr ${TEXT_PAGE}`])).toMatchObject([{ isOcr: true }]);
});

test("without tesseract a scan is rejected with installation advice, and text pages are read", async () => {
  vi.stubEnv("PATH", "");
  await expect(readTexts([IMAGE_PAGE])).rejects.toThrow(/^scanned: .*apt install tesseract-ocr/);
  await expect(readTexts([1, 2].map((number) => IMAGE_PAGE + drawText(50, 780, `Page ${number}`)))).rejects.toThrow(
    "scanned",
  );
  expect(await readTexts([TEXT_PAGE, IMAGE_PAGE])).toEqual(["A typed cover letter."]);
});

describe.skipIf(process.platform === "win32")("with a mock tesseract", () => {
  /** Puts an executable on the path that lists one language and otherwise runs `script`. Returns its directory. */
  function installMock(script) {
    const source = `#!${process.execPath}\nif (process.argv[2] === "--list-langs") console.log("List\\neng"); else { ${script} }`;
    const directory = createTempDirectory({ tesseract: source });
    chmodSync(join(directory, "tesseract"), 0o755);
    vi.stubEnv("PATH", directory + delimiter + process.env.PATH);
    return directory;
  }

  test("a mixed file is read again once it is installed, and the citation names OCR", async () => {
    const directory = createTempDirectory({ "lease.pdf": buildDrawnPdf([TEXT_PAGE, IMAGE_PAGE]) });
    const { askQuestion } = await createDocumentEnvironment();
    vi.stubEnv("PATH", "");
    expect((await askQuestion({ docs: [directory] })).prompts).not.toContain("30 days");
    const rows = createLease(30)
      .split(" ")
      .map((word, index) => [5, 1, 1, 1, 1, index, 120 * index, 300, 105, 30, 95, word].join("\t"));
    installMock(`process.stdin.resume(); console.log(${JSON.stringify(rows.join("\n"))});`);
    expect((await askQuestion({ docs: [directory] })).markdown).toMatch(/30 days[\s\S]*lease\.pdf.*OCR/);
  });

  test("without it, the unread pages of a mixed file are stated in every run", async () => {
    const directory = createTempDirectory({
      "lease.pdf": buildDrawnPdf([drawText(50, 100, createLease(30)), IMAGE_PAGE]),
    });
    const { researchDocuments } = await createDocumentEnvironment();
    vi.stubEnv("PATH", "");
    for (const _ of ["indexing", "unchanged"])
      expect(await researchDocuments(directory)).toMatchObject({
        status: "completed",
        gaps: [expect.stringMatching(/lease\.pdf.*1 page only.*install tesseract/)],
      });
  });

  test("a failure, the page limit and the time limit are each reported", async () => {
    installMock('console.error("no language data"); process.exit(1);');
    await expect(readTexts([IMAGE_PAGE])).rejects.toThrow("tesseract failed (no language data)");
    expect(await readTexts([TEXT_PAGE, IMAGE_PAGE])).toEqual(["A typed cover letter."]);
    await expect(readTexts([TEXT_PAGE, ...Array(201).fill(IMAGE_PAGE)])).rejects.toThrow(
      "201 pages need OCR, more than the limit of 200",
    );
    installMock("setTimeout(() => {}, 60_000);");
    await expect(ocrContext.run({ timeoutMs: 200 }, readTexts, [IMAGE_PAGE])).rejects.toThrow("0.2 s in total");
  });

  test("aborting the job ends the OCR process", async () => {
    const directory =
      installMock(`const record = (name) => require("node:fs").writeFileSync(__dirname + "/" + name, "yes");
      process.on("SIGTERM", () => process.exit(record("terminated")));
      record("started");
      setTimeout(() => {}, 60_000);`);
    const [extractor, controller] = [new Extractor(), new AbortController()];
    onTestFinished(() => extractor.close());
    const job = { url: "file:///a", title: "a", contentType: "", content: buildDrawnPdf([IMAGE_PAGE]), isFile: true };
    const result = extractor.extract(job, 60_000, controller.signal);
    await vi.waitUntil(() => existsSync(join(directory, "started")), 30_000);
    controller.abort("cancelled");
    await expect(result).rejects.toBe("cancelled");
    await vi.waitFor(() => expect(readFileSync(join(directory, "terminated"), "utf8")).toBe("yes"), 30_000);
  });
});
