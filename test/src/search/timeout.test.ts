import { expect, onTestFinished, test } from "vitest";
import { Searcher } from "../../../src/search/searcher.ts";
import { PAGES, QUESTION } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

const env = { DOSSIER_SEARCH_TIMEOUT_SECONDS: "1" };
const EXPECTED_REASON = "timed out after 1 s; see DOSSIER_SEARCH_TIMEOUT_SECONDS";

function createTestSignal() {
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  return controller.signal;
}

function createHangingSource(options = {}) {
  const signals = [];
  const search = (_, { signal }) => new Promise(() => signals.push(signal));
  return { name: "wiki", search, signals, ...options };
}

test("a custom source that never returns times out, and the run is resumable", { timeout: 15_000 }, async () => {
  const { research, resume } = await createTestEnvironment({ env });
  const source = createHangingSource();
  const { id, status, error } = await research(QUESTION, { sources: [source], signal: createTestSignal() });
  expect([status, error.code]).toEqual(["failed", "search_failed"]);
  expect(error.message).toContain(`wiki: ${EXPECTED_REASON}`);
  expect(source.signals[0].reason.message).toBe(EXPECTED_REASON);
  expect((await resume(id, { sources: [{ name: "wiki", search: async () => PAGES }] })).status).toBe("completed");
});

test.each(["tavily", "searxng"])("the search timeout applies to %s", { timeout: 15_000 }, async (name) => {
  const { research } = await createTestEnvironment({ env, onWebRequest: () => true });
  const { error } = await research(QUESTION, { search: [name], signal: createTestSignal() });
  expect(error.message).toContain(`${name}: ${EXPECTED_REASON}`);
});

test("queued queries fail with a timed-out query, and a later query is sent", { timeout: 15_000 }, async () => {
  const source = createHangingSource({ intervalMs: 1 });
  const searcher = new Searcher([source], { site: [], block: [] }, { env, signal: createTestSignal() });
  const results = await Promise.all(["a", "b", "c"].map((query) => searcher.search(query)));
  expect(results.map(({ error }) => error)).toEqual(Array(3).fill(`wiki: ${EXPECTED_REASON}`));
  expect(source.signals).toHaveLength(1);
  source.search = async () => PAGES;
  expect((await searcher.search("d")).hits).toHaveLength(PAGES.length);
});

test("an invalid search timeout is an error that names the variable", async () => {
  const { runCli } = await createTestEnvironment({ env: { DOSSIER_SEARCH_TIMEOUT_SECONDS: "soon" } });
  expect(await runCli(QUESTION)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("DOSSIER_SEARCH_TIMEOUT_SECONDS"),
  });
});
