import { expect, onTestFinished, test } from "vitest";
import { Store } from "../../../src/store/store.ts";
import { createTempDirectory } from "../../support/test-environment.ts";

function createRun() {
  const store = new Store(createTempDirectory());
  onTestFinished(() => store.close());
  store.runs.create("run", "question", {}, []);
  const selectIds = (key, passageIds) =>
    store
      .getSearches("run")
      .getSelectionJournal()
      .getOrCompute(key, async () => passageIds);
  return { store, selectIds, selectionJournal: store.getSearches("run").getSelectionJournal() };
}

test("a journaled selection is not recomputed and adds no step to the run", async () => {
  const { store, selectIds } = createRun();
  expect([await selectIds("links 1", [1, 2]), await selectIds("links 1", [3])]).toEqual([
    [1, 2],
    [1, 2],
  ]);
  expect(store.getJournal("run").listSteps()).toEqual([]);
});

test.each([
  ["one key", "researcher 2", [[1], [2], [1]]],
  ["all keys", undefined, [[1], [2], [2]]],
  ["the key of a finished step", "researcher 1", [[1], [1], [1]]],
])("invalidating %s keeps the selection that a journaled reply refers to", async (_, invalidatedKey, expectedIds) => {
  const { store, selectIds, selectionJournal } = createRun();
  const selectAll = (passageIds) =>
    Promise.all(["researcher 1", "researcher 2", "links 1"].map((key) => selectIds(key, passageIds)));
  await selectAll([1]);
  store.getJournal("run").recordStep("researcher 1", { kind: "model", label: "researcher" }, { text: "SUFFICIENT:" });
  selectionJournal.invalidateSelections(invalidatedKey);
  expect(await selectAll([2])).toEqual(expectedIds);
});
