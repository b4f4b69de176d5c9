import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { list } from "../../../../graph/index.ts";
import { ASK_USER_REPLY, BROAD_QUESTION, QUESTION } from "../../../support/pages.ts";
import { createTestEnvironment, FALLBACK_NOTICE_PATTERN, getClosedUrl } from "../../../support/test-environment.ts";

test("stdout has only the report, and the run directory has the other files", async () => {
  const { runCli, home } = await createTestEnvironment();
  const { code, stdout, stderr, id } = await runCli(BROAD_QUESTION);
  expect(code, stderr).toBe(0);
  expect(stderr.split("\n")[0]).toBe(`Run ${id}`);
  expect(stdout.match(/^#+ .*/gm)).toEqual([`# ${BROAD_QUESTION}`, "## Tower", "## Lamp", "## Visitors", "## Sources"]);
  expect(stdout).toContain("The tower is 47 metres tall and was first lit on 3 May 1871. [1]");
  expect(stdout).toContain("1. [Varnholm Lighthouse](https://coast.example/lighthouse) · coast.example");
  const [{ id: fullId }] = await list({ home });
  expect([id, fullId.length]).toEqual([fullId.slice(0, 8), 20]);
  expect((await runCli("list")).stdout).toMatch(new RegExp(`^${id}  completed`));
  const directory = join(home, "runs", fullId);
  expect(readFileSync(join(directory, "report.md"), "utf8")).toBe(stdout);
  expect(readdirSync(directory)).toEqual(expect.arrayContaining(["brief.md", "notes", "report.html"]));
  expect(readdirSync(join(directory, "notes"))).toHaveLength(4);
  if (process.platform !== "win32") expect(statSync(home).mode & 0o777).toBe(0o700);
  expect((await runCli("show", id.slice(0, 4))).stdout).toBe(stdout);
  expect((await runCli("show", id, "--steps")).stdout).toMatch(/█.* s +\d+ +\d+ +\d+ {2}writer: Lamp/);
});

test("a question pauses the run, and another process resumes it by a prefix of its ID", async () => {
  const { runCli, model, queries } = await createTestEnvironment({
    script: { strategist: [ASK_USER_REPLY, "PLAN:\n1. Ship | Tern survey ship"] },
  });
  const pausedRun = await runCli("Tell me about Tern");
  expect(pausedRun).toMatchObject({ code: 3, stdout: "" });
  expect(pausedRun.stderr).toContain(`Which tern do you mean?\n  1. the ship\n  2. the seabird`);
  expect(pausedRun.stderr).toContain(`dossier resume ${pausedRun.id} --answer "1"`);
  expect(JSON.parse((await runCli("list", "--json")).stdout)).toMatchObject([
    { id: expect.stringMatching(`^${pausedRun.id}[\\da-f]{12}$`), status: "paused", question: "Tell me about Tern" },
  ]);
  expect((await runCli("resume", pausedRun.id)).code).toBe(3);
  expect(model.calls).toHaveLength(1);
  const resumedRun = await runCli("resume", pausedRun.id.slice(0, 3), "--answer", "1");
  expect(resumedRun.code, resumedRun.stderr).toBe(0);
  expect(resumedRun.stdout).toContain("survey ship launched in 1904");
  expect(model.getCalls("strategist")[1].prompt).toContain("I mean: the ship");
  expect(queries.filter((query) => query === "Tell me about Tern")).toHaveLength(1);
});

test("--json, --events, -o, export and stdin", async () => {
  const { runCli, startCli, directory } = await createTestEnvironment();
  const result = JSON.parse((await runCli(QUESTION, "--json")).stdout);
  expect(Object.keys(result)).toEqual([
    "id",
    "question",
    "status",
    "markdown",
    "summary",
    "sources",
    "claims",
    "removed",
    "gaps",
    "usage",
    "folder",
  ]);
  expect(result.usage).toMatchObject({ modelCalls: 2, searches: 2 });
  expect(result.claims[0]).toEqual({
    text: "The tower is 47 metres tall and was first lit on 3 May 1871.",
    verdict: "supported",
    citations: [{ source: 1, quote: "The tower is 47 metres tall and was first lit on 3 May 1871." }],
  });
  const events = (await runCli(QUESTION, "--events")).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect([events[0].type, events.at(-1).type]).toEqual(["started", "completed"]);
  expect(events[0].runId).toHaveLength(20);
  expect(await startCli(["-q", "-o", "out.md"], { input: `${QUESTION}\n` }).exitPromise).toMatchObject({
    code: 0,
    stdout: "",
    stderr: expect.stringMatching(FALLBACK_NOTICE_PATTERN),
  });
  expect(readFileSync(join(directory, "out.md"), "utf8")).toBe(result.markdown);
  expect(JSON.parse((await runCli("export", result.id, "--format", "json")).stdout)).toEqual(result);
  expect((await runCli("export", result.id, "--format", "html")).stdout).toMatch(/^<!doctype html>/);
});

test("the error for an unreachable server has its URL and a start command", async () => {
  const { runCli, queries } = await createTestEnvironment();
  const closedUrl = await getClosedUrl();
  const { code, stderr } = await runCli(QUESTION, "--base-url", closedUrl);
  expect([code, queries]).toEqual([2, []]);
  expect(stderr).toContain(`No model server answers at ${closedUrl}. Start it (\`ollama serve\``);
});

test("a failed last call keeps the sections, exits 1, and resumes without repeating model calls", async () => {
  const { runCli, model } = await createTestEnvironment({
    script: { writer: [undefined, undefined, "", "", "", undefined] },
  });
  const failedRun = await runCli(BROAD_QUESTION);
  expect(failedRun).toMatchObject({ code: 1, stdout: "" });
  expect(failedRun.stderr).toContain("(writer: Visitors): the reply was empty");
  expect(failedRun.stderr).toContain(`dossier resume ${failedRun.id}`);
  expect(failedRun.stderr).not.toMatch(/\n\s+at /);
  const previousCallCount = model.calls.length;
  expect((await runCli("resume")).stdout).toContain("## Visitors");
  expect(model.calls.length).toBe(previousCallCount + 1);
});

test("a run without evidence exits 4, lists its queries and never calls the writer", async () => {
  const { runCli, model } = await createTestEnvironment();
  const { code, stdout, stderr } = await runCli("zyxwv qwerty");
  expect([code, stdout, model.getCalls("writer")]).toEqual([4, "", []]);
  expect(stderr).toContain("Searched for: zyxwv qwerty");
});

test("a running run is locked, and Ctrl+C aborts its request and exits 130", async () => {
  const { runCli, startCli, model } = await createTestEnvironment({
    script: { writer: [{ text: "The tower", finish: "stall" }, undefined] },
  });
  const { child, exitPromise } = startCli([QUESTION]);
  await vi.waitUntil(() => model.getCalls("writer").length > 0, { timeout: 30_000 });
  const [{ id, status }] = JSON.parse((await runCli("list", "--json")).stdout);
  expect(status).toBe("running");
  expect((await runCli("resume", id)).stderr).toContain("already running");
  expect((await runCli("delete", id)).stderr).toContain("already running");
  child.kill("SIGINT");
  expect(await exitPromise).toMatchObject({
    code: 130,
    stderr: expect.stringContaining(`dossier resume ${id.slice(0, 8)}\n`),
  });
  expect((await runCli("resume", id)).code).toBe(0);
});

test("the shell overrides .env, and an API key from the shell is not sent to a URL from .env", async () => {
  const { runCli, env, directory, model } = await createTestEnvironment({ env: { DOSSIER_API_KEY: "shell-secret" } });
  writeFileSync(join(directory, ".env"), `DOSSIER_BASE_URL=${await getClosedUrl()}\n`);
  expect((await runCli(QUESTION)).code).toBe(0);
  expect(model.calls[0].headers.authorization).toBe("Bearer shell-secret");
  delete env.DOSSIER_BASE_URL;
  writeFileSync(join(directory, ".env"), `\ufeffDOSSIER_BASE_URL=${model.url}\r\n`);
  const { code, stderr } = await runCli(QUESTION);
  expect([code, model.calls.at(-1).headers.authorization]).toEqual([0, undefined]);
  expect(stderr).toContain("DOSSIER_API_KEY from the shell is not sent");
});

test("an API key for DOSSIER_BASE_URL is not sent to a different --base-url", async () => {
  const env = { DOSSIER_BASE_URL: await getClosedUrl(), DOSSIER_API_KEY: "other-secret" };
  const { runCli, model } = await createTestEnvironment({ env });
  expect((await runCli(QUESTION, "--base-url", model.url)).code).toBe(0);
  expect(JSON.stringify(model.calls)).not.toContain("other-secret");
});
