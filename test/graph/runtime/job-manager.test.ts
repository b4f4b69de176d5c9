import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { frontEnd, show } from "../../../graph/index.ts";
import { Store } from "../../../src/store/store.ts";
import { SUFFICIENT_REPLY } from "../../support/mock-model.ts";
import { ASK_USER_REPLY, QUESTION } from "../../support/pages.ts";
import { createTempDirectory, createTestEnvironment } from "../../support/test-environment.ts";

const STALLED_WRITER = { writer: [{ text: "The", finish: "stall" }, undefined] };

const waitForWriter = (model) => vi.waitUntil(() => model.getCalls("writer")[0], { timeout: 60_000 });
const filterStoredEvents = (events) => events.filter(({ sequence }) => sequence !== undefined);

function expectConsecutiveSequences(events) {
  const sequences = filterStoredEvents(events).map(({ sequence }) => sequence);
  expect(sequences).toEqual(sequences.map((_, index) => index + 1));
}

test("two subscribers receive the same events, and a later one receives the stored events", async () => {
  const { env, home } = await createTestEnvironment({ script: { researcher: SUFFICIENT_REPLY } });
  await using jobManager = await frontEnd.createJobManager({ env });
  const job = jobManager.start(QUESTION);
  const [events, otherEvents] = await Promise.all([1, 2].map(() => Array.fromAsync(jobManager.attach(job.id))));
  expect(otherEvents).toEqual(events);
  expect(events.at(-1)).toMatchObject({ type: "completed", runId: job.id, result: await job.result });
  expectConsecutiveSequences(events);
  expect(events.find(({ type }) => type === "draft")).not.toHaveProperty("sequence");

  await using otherJobManager = await frontEnd.createJobManager({ env });
  expect(await Array.fromAsync(otherJobManager.attach(frontEnd.shortenRunId(job.id)))).toEqual(
    filterStoredEvents(events),
  );
  using store = new Store(home);
  expect(JSON.stringify(store.getEvents(job.id).listAfter(0))).not.toContain("47 metres");
  expect(store.runs.getPlan(job.id)).toEqual(events.findLast(({ type }) => type === "plan").sections);
});

test.each(["the same", "another"])("a subscriber reconnects through %s manager without loss", async (managerLabel) => {
  const { env, model } = await createTestEnvironment({ script: STALLED_WRITER });
  await using jobManager = await frontEnd.createJobManager({ env });
  await using otherJobManager = await frontEnd.createJobManager({ env });
  const { id } = jobManager.start(QUESTION);
  const events = [];
  for await (const event of jobManager.attach(id)) {
    events.push(event);
    if (event.type === "plan") break;
  }
  await waitForWriter(model);
  const resumedEventIterator = (managerLabel === "another" ? otherJobManager : jobManager).attach(
    id,
    events.at(-1).sequence,
  );
  events.push((await resumedEventIterator.next()).value);
  await jobManager.cancel(id);
  events.push(...(await Array.fromAsync(resumedEventIterator)));
  expectConsecutiveSequences(events);
  expect(events.at(-1)).toMatchObject({ type: "cancelled", result: { status: "interrupted" } });
});

test("answer continues a paused run and its sequence numbers, even when called from the outcome's listener", async () => {
  const { env } = await createTestEnvironment({ script: { strategist: [ASK_USER_REPLY, undefined] } });
  await using jobManager = await frontEnd.createJobManager({ env });
  const answeredJob = Promise.withResolvers();
  const job = jobManager.start("Tell me about Tern");
  job.subscribe(({ type }) => type === "paused" && answeredJob.resolve(jobManager.answer(job.id, "1")));
  const completedResult = await (await answeredJob.promise).result;
  expect(completedResult.markdown).toContain("(the ship)");
  const events = await Array.fromAsync(jobManager.attach(job.id));
  expectConsecutiveSequences(events);
  expect(events.flatMap(({ result }) => result ?? [])).toEqual([await job.result, completedResult]);
});

test("resume joins a running job, and cancel stops it but no other job", async () => {
  const { env, model } = await createTestEnvironment({ script: { writer: [...STALLED_WRITER.writer, undefined] } });
  await using jobManager = await frontEnd.createJobManager({ env });
  const job = jobManager.start(QUESTION);
  await waitForWriter(model);
  expect(await jobManager.resume(job.id)).toBe(job);
  const otherJob = jobManager.start(QUESTION, {
    docs: [createTempDirectory({ "a.md": "Varnholm Lighthouse is 47 m tall." })],
  });
  await jobManager.cancel(job.id);
  expect((await job.result).status).toBe("interrupted");
  expect((await otherJob.result).status).toBe("completed");
  expect((await (await jobManager.resume(job.id)).result).status).toBe("completed");
});

test("steer and writeNow wait until a new run is saved", async () => {
  const { env, home } = await createTestEnvironment();
  await using jobManager = await frontEnd.createJobManager({ env });
  const { id, result } = jobManager.start(QUESTION);
  await Promise.all([jobManager.steer(id, "Include the keepers"), jobManager.writeNow(id), result]);
  using store = new Store(home);
  expect([store.runs.listNotes(id), store.runs.isImmediateReportRequested(id)]).toEqual([
    ["Include the keepers"],
    true,
  ]);
});

test("a job that cannot start rejects its result and its subscribers", async () => {
  await using jobManager = await frontEnd.createJobManager({ env: (await createTestEnvironment()).env });
  const { id, result } = jobManager.start("");
  await expect(Array.fromAsync(jobManager.attach(id))).rejects.toMatchObject({ code: "usage" });
  await expect(result).rejects.toMatchObject({ code: "usage" });
});

test("disposal interrupts the jobs, closes the store and rejects new jobs", async () => {
  const { env, home, model } = await createTestEnvironment({ script: STALLED_WRITER });
  const jobManager = await frontEnd.createJobManager({ env });
  const { id } = jobManager.start(QUESTION);
  const events = Array.fromAsync(jobManager.attach(id));
  await waitForWriter(model);
  await jobManager[Symbol.asyncDispose]();
  expect((await events).at(-1).type).toBe("cancelled");
  // SQLite deletes the WAL file when its last connection closes.
  expect(existsSync(join(home, "dossier.sqlite-wal"))).toBe(false);
  expect((await show(id, { home })).status).toBe("interrupted");
  expect(() => jobManager.start(QUESTION)).toThrow("disposed");
});
