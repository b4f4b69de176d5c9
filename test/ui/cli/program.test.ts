import { describe, expect, test } from "vitest";
import { QUESTION } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

describe("invalid input prints one error line before any request", () => {
  test.each([
    [[""], "The question is empty."],
    [["resme"], "Did you mean `dossier resume`?"],
    [["lsit"], "Did you mean `dossier list`?"],
    [["resme", "3f2a"], "Did you mean `dossier resume`?"],
    [["resume", "ffff"], 'No run has the ID "ffff"'],
    [["show", "%"], "No run has the ID"],
    [[QUESTION, "--depth", "huge"], "quick, standard or deep"],
    [[QUESTION, "--max-rounds", "0"], "--max-rounds"],
    [[QUESTION, "--since", "2025-02-30"], "--since"],
    [[QUESTION, "--search", "bing"], "tavily, searxng"],
    [[QUESTION, "--search", "perplexity"], "PERPLEXITY_API_KEY"],
    [[QUESTION, "--docs", "nowhere"], "does not exist"],
    [[QUESTION, "--dpeth", "quick"], "unknown option"],
    [[QUESTION, "-o", "missing/out.md"], "its folder does not exist"],
    [[QUESTION, "-o", "."], "it is a folder"],
    [["x".repeat(20_001)], "over 20000 characters"],
  ])("%#", async (args, expectedMessage) => {
    const { runCli, model, queries } = await createTestEnvironment();
    const { code, stdout, stderr } = await runCli(...args);
    expect(stderr).toContain(expectedMessage);
    expect([code, stdout, stderr.trim().split("\n").length, model.calls, queries]).toEqual([2, "", 1, [], []]);
  });
});
