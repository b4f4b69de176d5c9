import { expect, test } from "vitest";
import { ASK_USER_REPLY, BROAD_QUESTION, QUESTION } from "../../support/pages.ts";
import { copyAllSentences, countBodyWords, getTitle } from "../../support/report-helpers.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

test("--review sends nothing before approval, and takes feedback or an edited plan", async () => {
  const { research, resume, queries, model } = await createTestEnvironment();
  const { id, clarification } = await research(BROAD_QUESTION, { review: true });
  expect(clarification.plan).toHaveLength(3);
  expect((await resume(id, { answer: "less on the lamp" })).status).toBe("paused");
  expect(model.getCalls("strategist")[1].prompt).toContain("Change the plan: less on the lamp");
  expect(queries).toEqual([]);
  const { markdown } = await resume(id, { answer: "Lamp | Varnholm lamp\nFerry | Varnholm ferry" });
  expect(markdown.match(/^## .*/gm)).toEqual(["## Lamp", "## Ferry", "## Sources"]);
});

test.each(["yes, go ahead", "Ja, bitte", "sí, adelante"])("%j is a confirmation, not a search term", async (answer) => {
  const { research, resume, queries, model } = await createTestEnvironment({
    script: { strategist: [ASK_USER_REPLY, "no plan", "no plan"] },
  });
  const result = await resume((await research("Tell me about the tern")).id, { answer });
  expect(getTitle(result)).toBe("# Tell me about the tern");
  expect([...queries, ...model.calls.map(({ prompt }) => prompt)].join()).not.toContain(answer);
});

test("an answer can select an option and set the length", async () => {
  const script = { strategist: [ASK_USER_REPLY, "PLAN:\n1. Tern survey ship"], writer: copyAllSentences };
  const { research, resume } = await createTestEnvironment({ script });
  const result = await resume((await research("Tell me about the tern")).id, { answer: "yes, 1, in at most 20 words" });
  expect(getTitle(result)).toBe("# Tell me about the tern (the ship)");
  expect(countBodyWords(result)).toBeLessThanOrEqual(20);
});

test("small talk prompts for a subject, and the answer becomes the question", async () => {
  const { research, resume, queries, model } = await createTestEnvironment();
  const { id, clarification } = await research("hello there, thanks!");
  expect([clarification?.question, queries, model.calls]).toEqual(["What would you like to research?", [], []]);
  const result = await resume(id, { answer: QUESTION });
  expect([result.question, getTitle(result), queries[0]]).toEqual([QUESTION, `# ${QUESTION}`, QUESTION]);
});

test.each([
  ["clarification is disabled", { clarify: false }],
  ["the prompt is skipped repeatedly", { onQuestion: async () => "" }],
])("small talk ends without a search if %s", async (_, options) => {
  const { research, queries } = await createTestEnvironment();
  const { status, gaps } = await research("hello there, thanks!", options);
  expect([status, queries, gaps]).toEqual(["no_evidence", [], [expect.stringContaining("no research subject")]]);
});

test("a user's plan keeps all its queries, and a section over the limit is reported", async () => {
  const { research, resume, queries, getNotices } = await createTestEnvironment();
  const { id } = await research(BROAD_QUESTION, { review: true, depth: "quick" });
  await resume(id, { answer: "Lamp | Varnholm lamp | Varnholm paraffin | Varnholm keeper\nFerry | Varnholm lamp" });
  expect(queries).toContain("Varnholm keeper");
  expect(getNotices()).toContainEqual(expect.stringContaining("Merged or omitted: Ferry."));
});
