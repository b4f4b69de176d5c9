import { cpSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { show } from "../../../graph/index.ts";
import { listClaims } from "../../../src/report/render/layout.ts";
import { Store } from "../../../src/store/store.ts";
import { createTempDirectory } from "../../support/test-environment.ts";

const listReportClaims = ({ answer, sections }) => listClaims([...answer, ...sections.flatMap(({ parts }) => parts)]);

function copyFormat1Store() {
  const home = createTempDirectory();
  cpSync("test/fixtures/format-1", home, { recursive: true });
  using store = new Store(home);
  return { home, id: store.runs.list().findLast(({ status }) => status === "completed").id };
}

test("the claims of a format 1 report get the IDs that saving the report assigns", () => {
  const { home, id } = copyFormat1Store();
  using store = new Store(home);
  const report = store.runs.getReport(id);
  const claims = listReportClaims(report);
  expect(claims.length).toBeGreaterThan(1);
  for (const claim of claims) expect(claim.id).toMatch(/^[\da-f]{16}$/);
  expect(new Set(claims.map((claim) => claim.id)).size).toBe(new Set(claims.map(({ text }) => text)).size);

  const reportWithoutIds = structuredClone(report);
  for (const claim of listReportClaims(reportWithoutIds)) delete claim.id;
  store.runs.saveReport(id, reportWithoutIds);
  expect(store.runs.getReport(id)).toEqual(report);
});

test("a report in a newer format is rejected", async () => {
  const { home, id } = copyFormat1Store();
  new Database(join(home, "dossier.sqlite")).exec("UPDATE reports SET format_version = 99").close();
  await expect(show(id, { home })).rejects.toMatchObject({
    code: "store",
    message: expect.stringContaining("The report was written by a newer Dossier: its format is 99"),
  });
});
