import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { list } from "../../graph/index.ts";
import { BROAD_QUESTION, QUESTION } from "../support/pages.ts";
import { createTempDirectory, createTestEnvironment } from "../support/test-environment.ts";

const buildResearcherReply = ({ prompt }) =>
  prompt.includes("Skerry Works founded") ? "SUFFICIENT: done" : "CONTINUE: maker\n1. Foundry | Skerry Works founded";

/** Kills the process after store write number KILL_AFTER_WRITE_COUNT, so that a loop covers every interval between two writes. */
const KILL_SCRIPT = `
const Database = require(${JSON.stringify(join(process.cwd(), "node_modules/better-sqlite3"))});
const statement = Object.getPrototypeOf(new Database(":memory:").prepare("SELECT 1"));
const { run } = statement;
let remainingWrites = Number(process.env.KILL_AFTER_WRITE_COUNT);
statement.run = function (...args) {
  const result = run.apply(this, args);
  if (/INTO (checkpoints|sections|reports|runs)\\b/.test(this.source) || /"kind":"model"/.test(args[2]))
    if (--remainingWrites === 0) process.kill(process.pid, "SIGKILL");
  return result;
};`;

test.for([
  ["broad", BROAD_QUESTION, buildResearcherReply, "## Foundry", 19],
  ["single-fact", QUESTION, undefined, "47 metres", 7],
])(
  "a %s run killed after any step resumes to the same report and repeats no model call or search",
  {
    timeout: 600_000,
  },
  async ([, question, researcher, expectedText, minKillCount]) => {
    const preloadPath = join(createTempDirectory({ "kill.cjs": KILL_SCRIPT }), "kill.cjs");
    const baseline = await createTestEnvironment({ script: { researcher } });
    const { markdown } = await baseline.research(question);
    expect(markdown).toContain(expectedText);
    let killCount = 0;
    for (; ; killCount++) {
      const { startCli, resume, env, home, model, queries } = await createTestEnvironment({
        script: { researcher },
      });
      env.KILL_AFTER_WRITE_COUNT = String(killCount + 1);
      if ((await startCli([question], { nodeArgs: ["--require", preloadPath] }).exitPromise).code === 0) break;
      const [{ id, status }] = await list({ home });
      expect(status).toBe("interrupted");
      expect((await resume(id)).markdown).toBe(markdown);
      expect(model.calls.map(({ prompt }) => prompt)).toEqual(baseline.model.calls.map(({ prompt }) => prompt));
      expect(queries.toSorted()).toEqual(baseline.queries.toSorted());
    }
    expect(killCount).toBeGreaterThan(minKillCount);
  },
);

test("a run killed during a search repeats only that search", async () => {
  const onWebRequest = ({ query }) =>
    query === "Skerry Works founded" && !run.child.killed && run.child.kill("SIGKILL");
  const { startCli, runCli, queries } = await createTestEnvironment({
    script: { researcher: buildResearcherReply },
    onWebRequest,
  });
  const run = startCli([BROAD_QUESTION]);
  expect((await runCli("resume", (await run.exitPromise).id)).code).toBe(0);
  expect(queries.filter((query, index) => queries.indexOf(query) !== index)).toEqual(["Skerry Works founded"]);
});

const CONNECTION_LOG_SCRIPT = `
const net = require("node:net");
const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function (...args) {
  const { host, port } = args.flat()[0];
  process.stderr.write("connect http://" + host + ":" + port + "\\n");
  return connect.apply(this, args);
};`;

test("a run connects only to its model, search and model hub servers, regardless of inherited environment variables", async () => {
  const { startCli, env, model, webServer, home } = await createTestEnvironment();
  const otherEnvironment = await createTestEnvironment();
  const tracingVariables = {
    LANGSMITH_TRACING: "true",
    LANGCHAIN_TRACING_V2: "true",
    LANGCHAIN_VERBOSE: "true",
    LANGSMITH_ENDPOINT: otherEnvironment.webServer.url,
    LANGSMITH_API_KEY: "leak",
  };
  const credentialVariables = {
    TAVILY_API_KEY: "tvly-leak",
    OPENAI_API_KEY: "leak",
    OPENAI_ORG_ID: "leak",
    OPENAI_CUSTOM_HEADERS: "x-key: leak",
    OPENAI_BASE_URL: otherEnvironment.webServer.url,
  };
  Object.assign(env, tracingVariables, credentialVariables);
  const { stdout, stderr } = await startCli([BROAD_QUESTION], {
    nodeArgs: ["--require", join(createTempDirectory({ "record.cjs": CONNECTION_LOG_SCRIPT }), "record.cjs")],
  }).exitPromise;
  expect(stdout).toMatch(/^# Give/);
  expect(new Set(stderr.match(/(?<=^connect ).*/gm))).toEqual(new Set([model.url, webServer.url, env.HF_ENDPOINT]));
  expect(JSON.stringify(model.calls)).not.toContain("leak");
  for (const file of readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())) {
    expect(readFileSync(join(file.parentPath, file.name), "latin1")).not.toContain("leak");
  }
});
