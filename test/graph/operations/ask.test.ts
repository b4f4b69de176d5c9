import { describe, expect, test } from "vitest";
import { ask, show } from "../../../graph/index.ts";
import { findMarker } from "../../support/mock-model.ts";
import { BROAD_QUESTION, PAGES } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

describe("follow-up questions", () => {
  test("are answered from the store with checked citations, and change nothing", async () => {
    const { research, env, queries, home } = await createTestEnvironment({
      script: {
        analyst: "The lamp burned paraffin until 1923, when an electric lamp replaced it. It cost 500 crowns [1].",
      },
    });
    const run = await research(BROAD_QUESTION);
    const searchCount = queries.length;
    const { summary, sources, removed } = await ask("What did the lamp burn?", { env });
    expect([summary, sources[0].url, removed.length]).toEqual([
      "The lamp burned paraffin until 1923, when an electric lamp replaced it. [1]",
      "https://coast.example/lighthouse",
      1,
    ]);
    expect([queries.length, await show(run.id, { home })]).toEqual([searchCount, run]);
  });

  test("are not answered from a page on an unrelated subject", async () => {
    const { research, env, model } = await createTestEnvironment();
    await research();
    await research("How is plum jam made?");
    model.script.analyst = ({ prompt }) => `${PAGES.at(-1).text} ${findMarker(prompt, "Plum jam")}`;
    expect((await ask("How much sugar is boiled at Varnholm?", { env })).status).toBe("no_evidence");
    model.script.analyst = undefined;
    expect((await ask("How much funding did the Varnholm team raise?", { env })).status).toBe("no_evidence");
  });

  test("without a subject use the newest report as context", async () => {
    const { research, env, model } = await createTestEnvironment();
    await research();
    await research("When was the survey ship Tern launched?");
    await ask("And what did it chart?", { env });
    expect(model.getCalls("analyst")[0].prompt).toContain("Earlier question: When was the survey ship Tern launched?");
  });

  test("use the conversation history as context", async () => {
    const { research, env, model } = await createTestEnvironment();
    await research();
    await ask("and when was that?", {
      env,
      history: [{ question: "Was the light automated?", answer: "The light was automated. [1]" }],
    });
    expect(model.getCalls("analyst")[0].prompt).toMatch(
      /automated in 1978.*Earlier question: Was the light automated/s,
    );
  });

  test("are limited to one run by --run, and offer to research what is missing", async () => {
    const { research, runCli } = await createTestEnvironment();
    const { id } = await research();
    await research("How is plum jam made?");
    expect((await runCli("ask", "How long does plum jam keep?")).code).toBe(0);
    const { code, stderr } = await runCli("ask", "plum jam jars", "--run", id);
    expect([code, stderr]).toEqual([
      4,
      "The saved research does not answer this. To research it:\n  dossier 'plum jam jars'\n",
    ]);
  });
});
