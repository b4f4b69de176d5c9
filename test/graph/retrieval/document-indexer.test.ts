import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { show } from "../../../graph/index.ts";
import { citeAllPassages, createDocumentEnvironment, createLease, LEASE_QUESTION } from "../../support/documents.ts";
import { buildDocx, buildEncryptedPdf, buildPdf } from "../../support/files.ts";
import { buildSheetData, buildXlsx } from "../../support/office-files.ts";
import { QUESTION } from "../../support/pages.ts";
import { createTempDirectory, createTestEnvironment } from "../../support/test-environment.ts";

const FILES = {
  "survey.pdf": buildPdf([[], ["Varnholm Lighthouse is 47 metres tall."]]),
  "notes/lamp.md": "# Lamp\n\nThe tall lamp of Varnholm Lighthouse burns zebrawood oil.",
  "keeper.docx": buildDocx("Keepers", "Varnholm Lighthouse had nine tall keepers."),
  "ferry.txt": "A ferry sails to the tall Varnholm Lighthouse on Mondays.",
  "site.html": "<title>Site</title><p>The tall Varnholm Lighthouse is painted white.</p>",
  "costs.csv": "Tall building,Cost\nVarnholm Lighthouse,900",
  "stock.xlsx": buildXlsx({ Oil: buildSheetData([[], ["Tall building", "Litres"], ["Varnholm Lighthouse", 418]]) }),
  "locked.pdf": buildEncryptedPdf(),
  "broken.docx": "not a zip",
  ".hidden.txt": "Varnholm Lighthouse hides a tall secret.",
  "node_modules/readme.md": "Varnholm Lighthouse hides a tall secret.",
};

test("a run over a deleted directory does not read a hidden subdirectory that another run indexed", async () => {
  const { research, researchDocuments, resume } = await createDocumentEnvironment();
  const directory = createTempDirectory({ "lease.txt": createLease(30), ".private/lease.txt": createLease(60) });
  const { id } = await research(LEASE_QUESTION, { docs: [directory], review: true });
  await researchDocuments(join(directory, ".private"));
  rmSync(directory, { recursive: true });
  expect((await resume(id, { answer: "yes" })).summary).toBe(`${createLease(30)} [1]`);
});

test("--docs alone reads every format, reports each locator and each unreadable file, and makes no web request", async () => {
  const directory = createTempDirectory(FILES);
  symlinkSync(
    join(createTempDirectory({ "out.txt": "Varnholm Lighthouse hides a tall secret." }), "out.txt"),
    join(directory, "link.txt"),
  );
  const { research, queries, fetchedPaths, model, webServer } = await createTestEnvironment({
    script: { writer: citeAllPassages },
    env: { DOSSIER_SEARCH: "searxng" },
  });
  const { sources, gaps } = await research(`${QUESTION} ${webServer.url}/page/0`, { docs: [directory] });
  expect(sources.map(({ title }) => title.replace("\\", "/")).sort()).toEqual([
    "costs.csv",
    "ferry.txt",
    "keeper.docx, Keepers",
    "notes/lamp.md, Lamp",
    "site.html",
    "stock.xlsx, sheet Oil, row 3",
    "survey.pdf, page 2",
  ]);
  expect(gaps).toEqual([
    expect.stringMatching(/broken.docx \(damaged/),
    "Could not be read: locked.pdf (encrypted: it needs a password)",
  ]);
  expect([queries, fetchedPaths]).toEqual([[], []]);
  expect(JSON.stringify(model.calls)).not.toContain("secret");
});

test("only a changed file is read again, a deleted one is dropped, and the older report keeps its quotations", async () => {
  const directory = createTempDirectory(FILES);
  const { research, events, home } = await createTestEnvironment({ script: { writer: citeAllPassages } });
  const firstRun = await research(QUESTION, { docs: [directory] });
  rmSync(join(directory, "survey.pdf"));
  writeFileSync(join(directory, "ferry.txt"), "A ferry sails to the tall Varnholm Lighthouse on Fridays.");
  events.length = 0;
  const { markdown } = await research(QUESTION, { docs: [directory] });
  expect(events.filter(({ type }) => type === "transfer")).toMatchObject([{ done: 1, total: 1 }]);
  expect(markdown).toContain("Fridays");
  expect(markdown).not.toMatch(/Mondays|47 metres/);
  expect((await show(firstRun.id, { home })).claims).toEqual(firstRun.claims);
});

test.each([false, true])("with --search, no call that writes queries sees a document (agent: %s)", async (agent) => {
  const script = {
    writer: citeAllPassages,
    agent: [{ toolCalls: [["search", { query: "Varnholm lamp oil" }]] }, "SUFFICIENT: x"],
  };
  const { research, queries, model } = await createTestEnvironment({ script });
  const { sources } = await research(QUESTION, {
    docs: [createTempDirectory(FILES)],
    search: ["tavily"],
    agent,
    maxSteps: 2,
  });
  expect(new Set(sources.map(({ url }) => url.split(":")[0]))).toEqual(new Set(["file", "https"]));
  expect(JSON.stringify([queries, model.calls.filter(({ role }) => role !== "writer")])).not.toMatch(
    /zebrawood|Mondays|lamp\.md/,
  );
});
