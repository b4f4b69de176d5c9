import { expect, test } from "vitest";
import { deleteRun, show } from "../../../graph/index.ts";
import { createRunId, deriveRunId, shortenRunId } from "../../../src/store/run-id.ts";
import { Store } from "../../../src/store/store.ts";
import { createTempDirectory } from "../../support/test-environment.ts";

function createRuns(home, ids, options = {}) {
  using store = new Store(home);
  for (const id of ids) store.runs.create(id, "q", options, []);
}

test("a run ID has 80 bits, and its short form finds the run", async () => {
  const home = createTempDirectory();
  const ids = [createRunId(), createRunId(), deriveRunId("thread 1"), deriveRunId("thread 2")];
  createRuns(home, ids);
  for (const id of ids) {
    expect(id).toMatch(/^[\da-f]{20}$/);
    expect(shortenRunId(id)).toHaveLength(8);
    expect((await show(shortenRunId(id), { home })).id).toBe(id);
  }
  expect(deriveRunId("thread 1")).toBe(ids[2]);
});

test("creating a run with an existing ID throws", () => {
  expect(() => createRuns(createTempDirectory(), ["ab12", "ab12"])).toThrow("UNIQUE constraint failed");
});

test("an exact ID takes precedence over the IDs that it prefixes", async () => {
  const home = createTempDirectory();
  createRuns(home, ["0123abcd000000000000", "0123abcd"]);
  expect((await show("0123abcd", { home })).id).toBe("0123abcd");
});

test("the error for an ambiguous ID lists its matches", async () => {
  const home = createTempDirectory();
  createRuns(home, ["ab12", "ab34"]);
  await expect(show("ab", { home })).rejects.toThrow("ambiguous: it fits ab12, ab34");
  expect((await show("AB3", { home })).status).toBe("interrupted");
});

test("the error for an ambiguous ID lists no run outside `folders`", async () => {
  const home = createTempDirectory();
  createRuns(home, ["ab12", "ab34", "cd12"]);
  createRuns(home, ["ab", "ab56", "cd34"], { docs: [createTempDirectory()] });
  await expect(show("ab", { home, folders: [] })).rejects.toThrow("it fits ab12, ab34.");
  expect((await show("cd", { home, folders: [] })).id).toBe("cd12");
});

test("a run stores its parentRunId, and remains when the parent is deleted", async () => {
  const home = createTempDirectory();
  createRuns(home, ["ab12"]);
  using store = new Store(home);
  expect(store.runs.create("cd34", "q", {}, [], "ab12").parentRunId).toBe("ab12");
  await deleteRun("ab12", { home });
  expect(store.runs.listDetails()).toMatchObject([{ id: "cd34", parentRunId: undefined }]);
});
