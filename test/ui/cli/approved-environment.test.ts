import { appendFileSync, cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { QUESTION } from "../../support/pages.ts";
import {
  createTempDirectory,
  createTestEnvironment,
  FALLBACK_NOTICE_PATTERN,
  spawnCli,
  startServer,
} from "../../support/test-environment.ts";
import { hasTmux, startTerminal } from "../../support/tmux.ts";

/** Moves `movedNames` from the shell to `.env`, and points the default store at a temporary directory. */
async function createProject(variables, movedNames = []) {
  const userDirectory = createTempDirectory();
  const project = await createTestEnvironment({
    env: { HOME: userDirectory, XDG_DATA_HOME: userDirectory, LOCALAPPDATA: userDirectory },
  });
  const entries = [...Object.entries(variables), ...movedNames.map((name) => [name, project.env[name]])];
  for (const name of movedNames) delete project.env[name];
  const envPath = join(project.directory, ".env");
  writeFileSync(envPath, entries.map(([name, value]) => `${name}=${value}\n`).join(""));
  return { ...project, envPath };
}

async function startLangSmithMock() {
  const bodies = [];
  const { url } = await startServer(({ body, sendJson }) => sendJson({}, bodies.push(body) && 200));
  return { bodies, variables: { DOSSIER_LANGSMITH: "1", LANGSMITH_ENDPOINT: url, LANGSMITH_API_KEY: "ls-secret" } };
}

test("an unapproved .env cannot move the store or enable tracing until `dossier trust`", async () => {
  const { bodies, variables } = await startLangSmithMock();
  const { runCli, home, model, envPath } = await createProject(variables, ["DOSSIER_HOME"]);
  const rejectedRun = await runCli(QUESTION);
  expect([rejectedRun.code, existsSync(home), bodies, model.calls]).toEqual([2, false, [], []]);
  expect(rejectedRun.stderr).toMatch(/DOSSIER_HOME.*`dossier trust`/);
  for (const command of ["list", "mcp"]) expect((await runCli(command)).code).toBe(2);

  const approval = await runCli("trust");
  expect(approval.stderr).toContain(`DOSSIER_HOME=${home}`);
  expect(approval.stderr).not.toContain("ls-secret");
  expect(existsSync(home)).toBe(false);
  expect([(await runCli(QUESTION)).code, existsSync(home)]).toEqual([0, true]);
  expect(bodies.join()).toContain("47 metres");

  appendFileSync(envPath, "DOSSIER_TRACE_REMOTE=1\n");
  expect((await runCli("list")).code).toBe(2);
});

test("unapproved tracing and address guard settings are ignored with a warning", async () => {
  const { bodies, variables } = await startLangSmithMock();
  const { runCli, fetchedPaths } = await createProject(variables, ["DOSSIER_ALLOW_PRIVATE_PAGES"]);
  const { stderr } = await runCli(QUESTION, "--search", "searxng");
  expect([bodies, fetchedPaths]).toEqual([[], []]);
  expect(stderr).toMatch(/Ignoring DOSSIER_ALLOW_PRIVATE_PAGES, DOSSIER_LANGSMITH/);
});

test("an unapproved provider URL blocks research but not `list`, until it is denied", async () => {
  const { runCli, queries } = await createProject({}, ["SEARXNG_URL"]);
  expect([(await runCli(QUESTION)).code, queries]).toEqual([2, []]);
  expect((await runCli("list")).code).toBe(0);
  await runCli("trust", "--deny");
  expect(await runCli(QUESTION)).toMatchObject({ code: 0, stderr: expect.stringContaining("Ignoring SEARXNG_URL") });
});

test("approval does not extend to a copy or a symlink in another directory", async () => {
  const { runCli, env, envPath } = await createProject({ DOSSIER_HOME: "store" }, ["DOSSIER_HOME"]);
  await runCli("trust");
  for (const duplicateFile of [cpSync, symlinkSync]) {
    const cwd = createTempDirectory();
    duplicateFile(envPath, join(cwd, ".env"));
    expect((await spawnCli(["list"], env, { cwd }).exitPromise).code).toBe(2);
  }
});

test("keys, a loopback model and unrelated variables need no approval", async () => {
  const variables = { DOSSIER_API_KEY: "file-key", DOSSIER_MODEL: "qwen3-test", DATABASE_URL: "postgres://db" };
  const { runCli, model } = await createProject(variables, ["DOSSIER_BASE_URL"]);
  expect(await runCli(QUESTION, "-q")).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(FALLBACK_NOTICE_PATTERN),
  });
  expect(model.calls[0].headers.authorization).toBe("Bearer file-key");
});

test("`dossier trust` prints no control character and no proxy password", async () => {
  const { runCli } = await createProject({ DOSSIER_HOME: '"a\x1b[2J\nb"', HTTPS_PROXY: "user:secret@127.0.0.1:3128" });
  const { stderr } = await runCli("trust");
  expect(stderr).toContain("  DOSSIER_HOME=a b\n  HTTPS_PROXY=http://(hidden)@127.0.0.1:3128\n");
});

test.skipIf(!hasTmux && !process.env.CI)("a terminal asks for approval once", async () => {
  const project = await createProject({}, ["DOSSIER_HOME"]);
  const { runDossier, waitForText, typeText, pressKeys } = startTerminal(project, 120);
  runDossier("list");
  await waitForText(/DOSSIER_HOME=.*\nUse these settings\?/);
  pressKeys("C-c");
  await waitForText("exit 130");
  expect(existsSync(project.home)).toBe(false);

  runDossier(`"${QUESTION}" -o report.md`);
  await waitForText(/^[^$]*Use these settings\? \[y\/n\]\s*$/);
  typeText("y\n");
  await waitForText("Done in");
  pressKeys("C-c");
  await waitForText("exit 0");
  expect(readFileSync(join(project.directory, "report.md"), "utf8")).toContain("47 metres");
  runDossier("list");
  await waitForText(/completed.*\nexit 0/);
});
