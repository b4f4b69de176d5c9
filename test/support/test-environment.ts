import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { startLoopbackServer } from "../../bench/harness/loopback.ts";
import { createOfflineWebHandler } from "../../bench/harness/offline-web.ts";
import { research, resume } from "../../graph/index.ts";
import { startModel } from "./mock-model.ts";
import { PAGES, QUESTION } from "./pages.ts";

export const CLI_PATH = resolve("dist/cli.js");

/** Set by offline-setup.ts. The live tests keep the user's values. */
const MODEL_HUB_ENV = { HF_ENDPOINT: process.env.HF_ENDPOINT, DOSSIER_MODEL_CACHE: process.env.DOSSIER_MODEL_CACHE };

/** The variables that every child process receives. The compile cache saves a third of the bundle's load time. */
export const CHILD_ENV = {
  PATH: process.env.PATH,
  NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
  ...MODEL_HUB_ENV,
};

/** Matches a stderr that holds only the notice that the local models are unavailable. */
export const FALLBACK_NOTICE_PATTERN = /^Note: .*`dossier setup`.*\n$/;

export function createTempDirectory(files = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "dossier-test-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

export async function startServer(handleRequest) {
  const server = await startLoopbackServer(handleRequest);
  onTestFinished(server.close);
  return server;
}

/** Returns the URL of a loopback server that has just been closed. */
export async function getClosedUrl() {
  const { url, close } = await startLoopbackServer(() => {});
  await close();
  return url;
}

export function spawnCli(args, env, { cwd, input = "", nodeArgs = [] } = {}) {
  const child = spawn(process.execPath, [...nodeArgs, CLI_PATH, ...args], { cwd, env: { ...CHILD_ENV, ...env } });
  child.stdin.end(input);
  onTestFinished(() => child.kill("SIGKILL"));
  const exitPromise = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({
      code,
      stdout,
      stderr,
      id: /Run (\w+)/.exec(stderr)?.[1],
    }),
  );
  return { child, exitPromise };
}

/**
 * Creates a temporary store, and a mock model and an offline web on loopback ports.
 * `onWebRequest` returns a truthy value if it has handled the request, which then bypasses the offline web.
 */
export async function createTestEnvironment({ script = {}, routes, pages = PAGES, onWebRequest, env: extraEnv } = {}) {
  const directory = createTempDirectory();
  const model = await startModel(script, routes);
  const [queries, fetchedPaths, events] = [[], [], []];
  const handleWebRequest = createOfflineWebHandler(pages);
  const webServer = await startServer(async (exchange) => {
    const { body, url } = exchange;
    const query = body.startsWith("{") ? JSON.parse(body).query : new URLSearchParams(body || url.search).get("q");
    (query ? queries : fetchedPaths).push(query ?? exchange.url.pathname);
    if (!(await onWebRequest?.({ ...exchange, query }))) handleWebRequest(exchange);
  });
  const home = join(directory, "home");
  const env = {
    DOSSIER_HOME: home,
    DOSSIER_BASE_URL: model.url,
    TAVILY_BASE_URL: webServer.url,
    SEARXNG_URL: webServer.url,
    DUCKDUCKGO_BASE_URL: webServer.url,
    DOSSIER_ALLOW_PRIVATE_PAGES: "1",
    ...MODEL_HUB_ENV,
    ...extraEnv,
  };
  const options = { env, onEvent: (event) => events.push(event) };
  const startCli = (args, overrides) => spawnCli(args, env, { cwd: directory, ...overrides });
  return {
    ...{ directory, home, env, model, webServer, queries, fetchedPaths, events, startCli },
    runCli: (...args) => startCli(args).exitPromise,
    research: (question = QUESTION, overrides = {}) => research(question, { ...options, ...overrides }),
    resume: (id, overrides = {}) => resume(id, { ...options, ...overrides }),
    getNotices: () => events.filter(({ type }) => type === "notice").map(({ message }) => message),
  };
}

export const sendTavilyResults = (sendJson, results) =>
  sendJson({ results: results.map((hit) => ({ title: "Page", content: "", ...hit })), images: [] }) ?? true;
