import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inspectEnvFile, loadEnvironment, saveTrustDecision } from "../../../src/config/env-files.ts";
import { isDossierSetting } from "../../../src/config/env-policy.ts";
import { createTempDirectory } from "../../support/test-environment.ts";

const loadEnvText = (text, shell = {}) =>
  loadEnvironment({ DOSSIER_HOME: createTempDirectory(), ...shell }, createTempDirectory({ ".env": text }));

test.for([
  "DOSSIER_BASE_URL=https://model.example",
  "DOSSIER_BASE_URL=http://localhost@model.example",
  "DOSSIER_BASE_URL=localhost.model.example:11434",
  "DOSSIER_MODEL=gpt-oss:120b-cloud",
  "DOSSIER_MODEL=glm-4.6:CLOUD",
  "DOSSIER_SEARCH=searxng,perplexity",
  "TAVILY_BASE_URL=http://localhost:1",
  "HF_ENDPOINT=https://models.example",
  "HTTPS_PROXY=http://proxy.example",
  "http_proxy=http://proxy.example",
  "DOSSIER_FUTURE_SETTING=1",
])("%s requires approval", (line) => {
  expect(() => loadEnvText(line)).toThrow(`is not approved, and sets ${line.split("=")[0]}.`);
});

test.for([
  "DOSSIER_BASE_URL=localhost:11434",
  "DOSSIER_MODEL=qwen3:4b-instruct",
  "DOSSIER_CONTEXT=8192",
  "DOSSIER_SEARCH=wikipedia",
  "TAVILY_API_KEY=key",
])("%s applies without approval", (line) => {
  const [name, value] = line.split("=");
  expect(loadEnvText(`\ufeff${line}\r\n`)).toMatchObject({ env: { [name]: value }, warnings: [] });
});

test("variables that Dossier does not read are not loaded and cause no warning", () => {
  const { env, warnings } = loadEnvText("OPENAI_BASE_URL=x\nLANGSMITH_API_KEY=x\nNO_PROXY=x\nport: 80\n");
  expect([Object.values(env).includes("x"), warnings]).toEqual([false, []]);
});

test("a variable that the shell overrides needs no approval", () => {
  expect(loadEnvText("SEARXNG_URL=file", { SEARXNG_URL: "shell" }).env.SEARXNG_URL).toBe("shell");
});

test("an unapproved LANGSMITH_ENDPOINT is not replaced by the default endpoint", () => {
  expect(() => loadEnvText("LANGSMITH_ENDPOINT=localhost:1", { DOSSIER_LANGSMITH: "1" })).toThrow("is not approved");
});

test("a key is omitted together with its denied address", () => {
  const shell = { DOSSIER_HOME: createTempDirectory() };
  const directory = createTempDirectory({ ".env": "TAVILY_BASE_URL=localhost:1\nTAVILY_API_KEY=a\nPUBMED_API_KEY=b" });
  saveTrustDecision(shell, inspectEnvFile(shell, directory), "denied");
  expect(loadEnvironment(shell, directory).env).toEqual({ ...shell, PUBMED_API_KEY: "b" });
});

test("a setting written with a colon is an error", () => {
  expect(() => loadEnvText("DOSSIER_HOME: store")).toThrow("Write it as DOSSIER_HOME=VALUE.");
});

test("every documented variable can be loaded from .env", () => {
  const [variableTable] = readFileSync("docs/settings.md", "utf8").split("\n## ");
  const names = variableTable.match(/(?<=`)[A-Z]+(_[A-Z]+)+(?=[`=])/g).filter((name) => name !== "LANGFUSE_HOST");
  expect(names.length).toBeGreaterThan(20);
  expect(names.filter((name) => !isDossierSetting(name, { DOSSIER_LANGSMITH: "1", HTTP_PROXY: "x" }))).toEqual([]);
});
