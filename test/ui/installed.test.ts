import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connectMcpClient } from "../support/mcp.ts";
import { QUESTION } from "../support/pages.ts";
import { createTestEnvironment } from "../support/test-environment.ts";

const execFileAsync = promisify(execFile);
const projectDirectory = mkdtempSync(join(tmpdir(), "dossier-project-"));
const cliPath = join(projectDirectory, "node_modules/dossier-research/dist/cli.js");

// A consumer project with the packed files. better-sqlite3 is symlinked, so that no network or compiler is needed.
beforeAll(async () => {
  const packageDirectory = join(projectDirectory, "node_modules/dossier-research");
  mkdirSync(packageDirectory, { recursive: true });
  const { stdout } = await execFileAsync(
    "npm",
    ["pack", "--ignore-scripts", "--silent", "--pack-destination", projectDirectory],
    {
      shell: process.platform === "win32",
    },
  );
  await execFileAsync("tar", [
    "-xzf",
    join(projectDirectory, stdout.trim().split("\n").at(-1)),
    "-C",
    packageDirectory,
    "--strip-components=1",
  ]);
  mkdirSync(join(projectDirectory, "node_modules/@types"));
  for (const name of ["better-sqlite3", "@types/node"])
    symlinkSync(resolve("node_modules", name), join(projectDirectory, "node_modules", name), "junction");
  writeFileSync(join(projectDirectory, "package.json"), '{ "type": "module" }');
});
afterAll(() => rmSync(projectDirectory, { recursive: true }));

test("the library's examples type-check and run, and read no .env", async () => {
  const exampleNames = [...readFileSync("docs/library.md", "utf8").matchAll(/```ts\n(.*?)```/gs)].map(
    ([, code], index) => {
      writeFileSync(join(projectDirectory, `example${index}.ts`), code);
      return `example${index}`;
    },
  );
  writeFileSync(join(projectDirectory, ".env"), "DOSSIER_MODEL=missing\nDOSSIER_SEARCH=nonsense");
  const compilerArgs = ["--strict", "--module", "nodenext", "--target", "es2022", "--types", "node", "--outDir", "."];
  await execFileAsync(
    process.execPath,
    [resolve("node_modules/typescript/bin/tsc"), ...compilerArgs, ...exampleNames.map((name) => `${name}.ts`)],
    { cwd: projectDirectory },
  ).catch(({ stdout }) => expect.fail(stdout));
  const pages = [
    {
      url: "https://coast.example/hs",
      title: "Hagia Sophia",
      text: "Hagia Sophia was designed by two geometers. Its dome is 55 metres high.",
    },
  ];
  const { env } = await createTestEnvironment({ pages });
  expect(exampleNames.length).toBeGreaterThan(2);
  for (const name of exampleNames)
    expect((await execFileAsync(process.execPath, [`${name}.js`], { cwd: projectDirectory, env })).stdout).toMatch(
      /\. \[1\]/,
    );
});

test("importing prints nothing, and a run changes neither the environment nor fetch", async () => {
  const script = `const before = [JSON.stringify(process.env), fetch, process.eventNames().length];
    const { status } = await (await import("dossier-research")).research(${JSON.stringify(QUESTION)});
    console.log(status, [JSON.stringify(process.env), fetch, process.eventNames().length].map((value, index) => value === before[index]).join());`;
  // ORT_DISABLE_TELEMETRY is the one variable that a run sets.
  const { env } = await createTestEnvironment({ env: { LANGSMITH_TRACING: "false", ORT_DISABLE_TELEMETRY: "1" } });
  expect(
    await execFileAsync(process.execPath, ["--input-type=module", "-e", script], { cwd: projectDirectory, env }),
  ).toEqual({
    stdout: "completed true,true,true\n",
    stderr: "",
  });
});

test("the packed MCP server completes a run", async () => {
  const { callTool } = await connectMcpClient(await createTestEnvironment(), { cliPath });
  expect((await callTool("deep_research", { question: QUESTION, depth: "quick" })).summary).toContain("47 metres");
});
