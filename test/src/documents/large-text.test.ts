import * as fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { extractPage } from "../../../src/documents/extract.ts";
import { QUESTION } from "../../support/pages.ts";
import { createTempDirectory, createTestEnvironment } from "../../support/test-environment.ts";

const FILLER = "It is a dry day on the bay, so we go up to the hut. ";

async function extractPassages(content, contentType = "text/plain") {
  const { blocks } = await extractPage({ url: "file:///a", title: "a", content, contentType, isFile: true });
  return blocks.map(({ text }) => text);
}

test.each(["log.txt", "log.md"])("a one-line 8 MB %s is indexed with a 96 MB heap limit", async (fileName) => {
  const directory = createTempDirectory({
    [fileName]: `${FILLER.repeat(160_000)}Varnholm Lighthouse is 47 metres tall.`,
  });
  const { startCli } = await createTestEnvironment({ script: { writer: "Varnholm Lighthouse is 47 metres tall." } });
  // The V8 flag applies to each worker thread as well.
  const { exitPromise } = startCli([QUESTION, "--docs", directory, "--depth", "quick"], {
    nodeArgs: ["--max-old-space-size=96"],
  });
  expect(await exitPromise).toMatchObject({ code: 0, stdout: expect.stringContaining("47 metres") });
});

test.each(["text/plain", "text/markdown"])("a long line of %s is split at sentence boundaries", async (contentType) => {
  const passages = await extractPassages(Buffer.from(FILLER.repeat(3000)), contentType);
  expect(passages.flatMap((text) => text.split(/(?<=\.)\s/))).toEqual(Array(3000).fill(FILLER.trim()));
});

test("incremental decoding preserves every non-whitespace character", async () => {
  const repetition = fc.tuple(
    fc.constantFrom("word ", "Next. ", "塔", "😀", "é", "\r\n"),
    fc.integer({ min: 1, max: 20_000 }),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(repetition, { maxLength: 5 }),
      fc.constantFrom("utf-8", "utf-16le"),
      async (repetitions, encoding) => {
        const text = `Start ${repetitions.map(([unit, count]) => unit.repeat(count)).join("")}`;
        const passages = await extractPassages(iconv.encode(text, encoding, { addBOM: true }));
        expect(passages.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
      },
    ),
    { seed: 7, numRuns: 20 },
  );
});

test("the encoding is detected when the first non-ASCII byte follows 1 MB of ASCII", async () => {
  const passages = await extractPassages(iconv.encode(`${FILLER.repeat(20_000)}The café is open.`, "windows-1252"));
  expect(passages.at(-1)).toContain("The café is open.");
});
