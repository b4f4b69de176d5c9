import { emptyCheckpoint } from "@langchain/langgraph";
import { expect, test } from "vitest";
import { STATE_FORMAT } from "../../graph/state-upgrade.ts";
import { Store } from "../../src/store/store.ts";
import { VersionedFormat } from "../../src/store/versioned-format.ts";
import { createTempDirectory } from "../support/test-environment.ts";

/** Writes a checkpoint in `writeFormat` and returns its state as read in `readFormat`. */
async function roundTripState(state, writeFormat, readFormat) {
  using store = new Store(createTempDirectory());
  const config = { configurable: { thread_id: "ab12" } };
  const checkpoint = { ...emptyCheckpoint(), channel_values: state };
  await (await store.openCheckpointer(writeFormat)).put(config, checkpoint, { source: "loop", step: 0, parents: {} });
  return (await (await store.openCheckpointer(readFormat)).getTuple(config)).checkpoint.channel_values;
}

const createFormat = (...steps) =>
  new VersionedFormat(
    "checkpoint",
    steps.map((step) => (state) => ({ steps: [...state.steps, step] })),
  );

test("a format 1 state gains the channels that it lacks", async () => {
  expect(await roundTripState({ question: "q" }, createFormat(), STATE_FORMAT)).toMatchObject({
    question: "q",
    instructions: {},
    subjectAnswerCount: 0,
  });
});

test("only the upgraders after the stored version are applied, in order", async () => {
  expect(await roundTripState({ steps: [] }, createFormat("a"), createFormat("a", "b", "c"))).toEqual({
    steps: ["b", "c"],
  });
});

test("a checkpoint in a newer format is rejected", async () => {
  await expect(roundTripState({ steps: [] }, createFormat("a"), createFormat())).rejects.toThrow(
    "The checkpoint was written by a newer Dossier: its format is 2, and this version reads up to 1.",
  );
});
