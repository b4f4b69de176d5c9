import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportRun } from "../../../graph/index.ts";
import { createDocumentEnvironment, createLease, LEASE_QUESTION, listTitles } from "../../support/documents.ts";
import { createTempDirectory } from "../../support/test-environment.ts";

const FORMAT_1_RUN = "test/fixtures/format-1/runs/14b7e4e1";

test("Dossier's reports and stores are skipped, unless --docs names the file", async () => {
  const { research, researchDocuments, getNotices } = await createDocumentEnvironment();
  const directory = createTempDirectory({
    "lease.txt": createLease(30),
    "old.md": readFileSync(join(FORMAT_1_RUN, "report.md")),
    "old.html": readFileSync(join(FORMAT_1_RUN, "report.html")),
  });
  const home = join(directory, "store");
  for (const language of ["en", "ja"]) {
    const { id } = await research(LEASE_QUESTION, { docs: [join(directory, "lease.txt")], home, language });
    for (const format of ["md", "html"])
      writeFileSync(join(directory, `${language}.${format}`), await exportRun(id, format, { home }));
  }
  writeFileSync(join(directory, "lease.txt"), createLease(90));
  const result = await researchDocuments(directory);
  expect([listTitles(result), result.gaps]).toEqual([["lease.txt"], []]);
  expect(getNotices()).toContainEqual(
    expect.stringMatching(/en\.html, en\.md, ja\.html, ja\.md, old\.html, old\.md, store.runs: Dossier's own output/),
  );
  await expect(researchDocuments(join(home, "runs"))).rejects.toThrow("holds no document");
  expect((await researchDocuments(directory, join(directory, "old.md"))).markdown).toContain("30 days");
  expect(listTitles(await researchDocuments(directory))).toEqual(["lease.txt"]);
});

test("a user's document with a source list, in the store directory, is read", async () => {
  const { research } = await createDocumentEnvironment();
  const directory = createTempDirectory({
    "memo.md": `${createLease(30)}\n\n## Sources\n\n1. [Act](https://law.example/)\n\n*Version 2 of 2025-01-31*\n`,
  });
  const result = await research(LEASE_QUESTION, { docs: [directory], home: directory });
  expect(result.summary).toContain("30 days");
});

test("files with equal names get the shortest distinct paths, also when indexed under other roots", async () => {
  const { researchDocuments, askQuestion } = await createDocumentEnvironment();
  const directory = createTempDirectory({
    "zenith/legal/contract.txt": createLease(30),
    "acme/legal/contract.txt": createLease(90),
    "acme/legal/annex.txt": createLease(14),
  });
  const roots = ["zenith", "acme"].map((client) => join(directory, client, "legal"));
  await researchDocuments(roots[0]);
  const result = await researchDocuments(...roots);
  const expectedTitles = ["acme/legal/contract.txt", "annex.txt", "zenith/legal/contract.txt"];
  expect(listTitles(result)).toEqual(expectedTitles);
  expect(listTitles(await askQuestion())).toEqual(expectedTitles);
  expect(listTitles(await askQuestion({ run: result.id }))).toEqual(expectedTitles);
  expect(listTitles(await researchDocuments(roots[1]))).toEqual(["annex.txt", "contract.txt"]);
});

// Other platforms reject file names that are not valid Unicode.
test.runIf(process.platform === "linux")("files and directories with Latin-1 names are read", async () => {
  const { researchDocuments, askQuestion } = await createDocumentEnvironment();
  const directory = createTempDirectory({ "a.txt": createLease(10), "z.txt": createLease(40) });
  const toLatin1Path = (name) => Buffer.concat([Buffer.from(`${directory}/`), Buffer.from(name, "latin1")]);
  writeFileSync(toLatin1Path("caf\xe9.txt"), createLease(20));
  mkdirSync(toLatin1Path("m\xfcller"));
  writeFileSync(toLatin1Path("m\xfcller/b.txt"), createLease(30));
  const result = await researchDocuments(directory);
  const expectedTitles = ["a.txt", "caf%E9.txt", "m%FCller/b.txt", "z.txt"];
  expect(listTitles(result)).toEqual(expectedTitles);
  expect(result.sources.map(({ url }) => url)).toContain(`file://${directory}/caf%E9.txt`);
  expect(listTitles(await askQuestion({ run: result.id, folders: [directory] }))).toEqual(expectedTitles);
});

test.runIf(process.platform === "linux")("an entry that cannot be opened does not abort the traversal", async () => {
  const { researchDocuments } = await createDocumentEnvironment();
  // Unlike a permission error, a path longer than PATH_MAX (4,096 bytes) also fails for root.
  let directory = createTempDirectory();
  while (directory.length < 3900) directory = join(directory, "d".repeat(100));
  mkdirSync(directory, { recursive: true });
  const symlinkPath = join(createTempDirectory(), "shortcut");
  symlinkSync(directory, symlinkPath);
  const longName = `${"m".repeat(240)}.txt`;
  for (const name of ["a.txt", longName, "z.txt"])
    writeFileSync(join(symlinkPath, name), createLease(name.charCodeAt(0)));
  const result = await researchDocuments(directory).finally(() => rmSync(join(symlinkPath, longName)));
  expect(listTitles(result)).toEqual(["a.txt", "z.txt"]);
  expect(result.gaps).toEqual([expect.stringContaining("mmm")]);
});

test("unsupported formats are counted and named in the report, and symbolic links in a notice", async () => {
  const { researchDocuments, getNotices } = await createDocumentEnvironment();
  const images = Array.from({ length: 12 }, (_, index) => [`scan-${index + 10}.png`, ""]);
  const directory = createTempDirectory({ "lease.txt": createLease(30), ...Object.fromEntries(images) });
  symlinkSync(createTempDirectory(), join(directory, "shared"), "junction");
  const { gaps } = await researchDocuments(directory);
  expect(gaps).toEqual([expect.stringMatching(/scan-10\.png, .* and 2 more \(12 files of an unsupported format\)$/)]);
  expect(getNotices()).toContainEqual(
    expect.stringMatching(/^Skipped scan-10\.png, .* and 2 more: 12 files of an unsupported format\.$/),
  );
  expect(getNotices()).toContain("Skipped shared: symbolic link or special file.");
});
