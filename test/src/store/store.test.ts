import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { deleteRun, list } from "../../../graph/index.ts";
import { MIGRATIONS } from "../../../src/store/migrations.ts";
import { Store } from "../../../src/store/store.ts";
import { QUESTION } from "../../support/pages.ts";
import { createTempDirectory, createTestEnvironment } from "../../support/test-environment.ts";

test("a store is versioned, and a newer or corrupt one is rejected", async () => {
  const home = createTempDirectory();
  new Store(home).close();
  const db = new Database(join(home, "dossier.sqlite"));
  expect(db.pragma("user_version", { simple: true })).toBe(MIGRATIONS.length);
  db.pragma("user_version = 99");
  db.close();
  await expect(list({ home })).rejects.toThrow("written by a newer Dossier");
  writeFileSync(join(home, "dossier.sqlite"), "not a database ".repeat(100));
  await expect(list({ home })).rejects.toThrow("move it aside");
});

test("runInTransaction returns the callback's result, and rolls back if it throws", () => {
  using store = new Store(createTempDirectory());
  expect(store.runInTransaction(() => store.runs.create("ab12", "q", {}, []).id)).toBe("ab12");
  const createAndThrow = () => {
    store.runs.create("cd34", "q", {}, []);
    throw new Error("rollback");
  };
  expect(() => store.runInTransaction(createAndThrow)).toThrow("rollback");
  expect(store.runs.list()).toMatchObject([{ id: "ab12" }]);
});

test("a repeated search is served from the cache, and deleting one run keeps the other's pages", async () => {
  const { research, queries, home } = await createTestEnvironment();
  const firstRun = await research();
  const searchCount = queries.length;
  const secondRun = await research();
  expect([queries.length, secondRun.markdown]).toEqual([searchCount, firstRun.markdown]);
  const db = new Database(join(home, "dossier.sqlite"));
  onTestFinished(() => void db.close());
  const countRows = (table) => db.prepare(`SELECT count(*) FROM ${table}`).pluck().get();
  const pageCount = countRows("pages");
  await deleteRun(firstRun.id, { home });
  expect(countRows("pages")).toBe(pageCount);
  expect(countRows("run_events")).toBeGreaterThan(0);
  await deleteRun(secondRun.id, { home });
  expect(["pages", "searches", "checkpoints", "run_events"].map(countRows)).toEqual([0, 0, 0, 0]);
});

test("eight processes share one new store", async () => {
  const { runCli } = await createTestEnvironment();
  const results = await Promise.all(Array.from({ length: 8 }, () => runCli(QUESTION)));
  expect(results.map(({ code, stderr }) => code && stderr)).toEqual(Array(8).fill(0));
  expect(new Set(results.map(({ stdout }) => stdout)).size).toBe(1);
});
