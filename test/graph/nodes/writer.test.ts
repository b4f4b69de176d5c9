import { expect, test } from "vitest";
import { extractPassages, repeatReply } from "../../support/mock-model.ts";
import { BROAD_QUESTION, QUESTION } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

test("a fabricated answer that no sentence resembles is a gap that states the reason", async () => {
  const writer = ["The tower inspired painters, poets and many composers [1]."];
  const { status, gaps } = await (await createTestEnvironment({ script: { writer } })).research(QUESTION);
  expect(status).toBe("no_evidence");
  expect(gaps[0]).toBe(`No evidence found: ${QUESTION} (nothing that the model wrote passed the check)`);
});

test("no fabricated claim reaches the report, and an answer with a verified sentence is not rewritten", async () => {
  const fabricatedReply =
    'The tower is 93 metres tall [1]. See https://made.example/x [1]. The king said "it is the finest of all towers" [9]. The light was automated in 1978 [9].\n\nReferences:\n[1] https://made.example';
  const { research, model } = await createTestEnvironment({
    script: { strategist: "PLAN:\n1. Tower | Varnholm tower", writer: fabricatedReply },
  });
  const { markdown, summary, removed } = await research(BROAD_QUESTION);
  expect([summary, removed.length, model.getCalls("writer").length]).toEqual([
    expect.stringMatching(/^“The tower is 47 metres tall .*” \[1\] The light was automated in 1978. \[1\]$/),
    3,
    1,
  ]);
  expect(markdown).not.toMatch(/made\.example|93|finest|\[9\]/);
});

test.each([
  ["is not a gap if only the strategist planned it", BROAD_QUESTION, {}, []],
  ["is a gap if the question names it", `${BROAD_QUESTION} and its visitors`, {}, ["No evidence found: Visitors"]],
  [
    "is a gap if the user approved the plan",
    BROAD_QUESTION,
    { review: true, onQuestion: () => "1" },
    ["No evidence found: Visitors"],
  ],
])("sections do not repeat each other, and one without evidence %s", async (_, question, options, expectedGaps) => {
  const repeatedSentence = "The tower is 47 metres tall.";
  const writer = [repeatedSentence, `${repeatedSentence} The light was automated in 1978.`, "NO_EVIDENCE"];
  const { research } = await createTestEnvironment({ script: { writer } });
  const { markdown, gaps } = await research(question, options);
  expect([markdown.split(repeatedSentence).length - 1, gaps]).toEqual([1, expectedGaps]);
  expect(markdown).toContain("## Lamp");
  expect(markdown).not.toContain("## Visitors");
});

test("a subject that no page mentions, or a writer that finds nothing, ends with no report", async () => {
  const { research, model } = await createTestEnvironment({ script: { writer: "**NO_EVIDENCE**" } });
  expect(await research("How tall is the tower at Orrin Point?")).toMatchObject({
    status: "no_evidence",
    markdown: "",
  });
  expect(model.getCalls("writer")).toEqual([]);
  expect((await research()).status).toBe("no_evidence");
});

test("a heading that the writer repeats before its sentences is dropped", async () => {
  const writer = ["Tower: The tower is 47 metres tall. Tower: The light was automated in 1978.", repeatReply()];
  const { research } = await createTestEnvironment({ script: { writer } });
  expect((await research(BROAD_QUESTION)).markdown).toContain(
    "\nThe tower is 47 metres tall. [1]\n\n## Tower\n\nThe light was automated",
  );
});

test("with much evidence, an unsupported answer is followed by a call for the facts of the same passages", async () => {
  const sentences = Array.from(
    { length: 24 },
    (_, index) =>
      `Varnholm Lighthouse logged ${100 + index * 7} passing ships during the winter season of ${1900 + index}.`,
  );
  const pages = [{ url: "https://coast.example/log", title: "Varnholm Lighthouse", text: sentences.join("\n\n") }];
  const writer = ["Varnholm Lighthouse is the finest of all lighthouses [1].", `${sentences[0]} [1]`];
  const { research, model } = await createTestEnvironment({
    pages,
    script: { strategist: "PLAN:\n1. Log | Varnholm ships", writer },
  });
  const { summary, removed } = await research(BROAD_QUESTION, { depth: "quick" });
  const [answerPassages, detailPassages] = model.getCalls("writer").map(({ prompt }) => extractPassages(prompt));
  expect([summary, removed.length, detailPassages]).toEqual([`${sentences[0]} [1]`, 1, answerPassages]);
});
