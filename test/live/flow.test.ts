import { expect, test } from "vitest";
import { PAGES, QUESTION } from "../support/pages.ts";
import { createTestEnvironment } from "../support/test-environment.ts";

/** The offline web of the other tests, with the model at DOSSIER_BASE_URL or an auto-detected local one. */
async function createLiveEnvironment() {
  const { DOSSIER_BASE_URL = "", DOSSIER_MODEL = "", DOSSIER_API_KEY = "" } = process.env;
  return createTestEnvironment({ env: { DOSSIER_BASE_URL, DOSSIER_MODEL, DOSSIER_API_KEY } });
}

test("a real model answers with exact quotations, and then a follow-up", async () => {
  const { runCli } = await createLiveEnvironment();
  const { stdout, stderr } = await runCli(QUESTION, "--json", "--no-clarify");
  const { summary, claims, sources } = JSON.parse(stdout);
  expect(summary, stderr).toContain("47");
  for (const { source, quote } of claims.flatMap(({ citations }) => citations)) {
    expect(PAGES.find(({ url }) => url === sources[source - 1].url).text.replace(/\s+/g, " ")).toContain(
      quote.replace(/\s+/g, " "),
    );
  }
  expect((await runCli("ask", "When was the light automated?")).stdout).toContain("1978");
});

test("a real model's plan pauses for review, and resumes in a new process", async () => {
  const { runCli } = await createLiveEnvironment();
  const { id, code } = await runCli("When was Skerry Works founded?", "--review", "--no-clarify");
  expect(code).toBe(3);
  expect((await runCli("resume", id, "--answer", "yes")).stdout).toContain("1842");
});
