// Only the build removes process.env from the bundled libraries, so these tests run dist/ in a child process.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { SERVERS } from "./support/mock-model.ts";
import { QUESTION } from "./support/pages.ts";
import { CHILD_ENV, createTestEnvironment, startServer } from "./support/test-environment.ts";

const execFileAsync = promisify(execFile);
const LIBRARY_URL = pathToFileURL(resolve("dist/index.js")).href;

test.each(["llama", "ollama"])("the library on %s ignores its dependencies' shell variables", async (serverName) => {
  const requestPaths = [];
  const { url } = await startServer(({ url: { pathname }, response }) => {
    requestPaths.push(pathname);
    response.end("{}");
  });
  const { env, model, directory } = await createTestEnvironment({ routes: SERVERS[serverName]({}) });
  const shellEnv = {
    LANGCHAIN_ENDPOINT: url,
    LANGCHAIN_TRACING_V2: "true",
    LANGCHAIN_VERBOSE: "true",
    LANGSMITH_API_KEY: "shell-key",
    LANGSMITH_ENDPOINT: url,
    LANGSMITH_TRACING: "true",
    OLLAMA_API_KEY: "shell-key",
    OLLAMA_BASE_URL: url,
    OPENAI_API_KEY: "shell-key",
    OPENAI_BASE_URL: url,
    OPENAI_CUSTOM_HEADERS: "x-key: shell-key",
    OPENAI_ORG_ID: "shell-key",
  };
  const script = `import { research } from ${JSON.stringify(LIBRARY_URL)};
    console.log((await research(${JSON.stringify(QUESTION)})).status);`;
  const output = await execFileAsync(process.execPath, ["--input-type=module", "-e", script], {
    cwd: directory,
    env: { ...CHILD_ENV, ...env, ...shellEnv },
  });
  expect(output).toEqual({ stdout: "completed\n", stderr: "" });
  expect(requestPaths).toEqual([]);
  expect(JSON.stringify(model.calls)).not.toContain("shell-key");
});

const MODULE_LOGGER = `import { registerHooks } from "node:module";
  registerHooks({ load(url, context, nextLoad) { console.error("loaded " + url); return nextLoad(url, context); } });`;

test("`--help`, `list` and `show` load neither the local models' code nor ONNX Runtime", async () => {
  const { research, startCli } = await createTestEnvironment();
  const { id } = await research();
  const nodeArgs = ["--import", `data:text/javascript,${encodeURIComponent(MODULE_LOGGER)}`];
  const loadsModelCode = async (...args) => {
    const { stderr } = await startCli(args, { nodeArgs }).exitPromise;
    return stderr
      .match(/(?<=^loaded )file:.*/gm)
      .some((url) => /import\("onnxruntime|from"onnxruntime|safetensors/.test(readFileSync(new URL(url), "utf8")));
  };
  expect(await Array.fromAsync([["--help"], ["list"], ["show", id]], (args) => loadsModelCode(...args))).toEqual([
    false,
    false,
    false,
  ]);
  expect(await loadsModelCode("setup")).toBe(true);
});
