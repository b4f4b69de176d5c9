import { expect, test } from "vitest";
import { createFinding } from "../../support/mock-model.ts";
import { createTestEnvironment, sendTavilyResults } from "../../support/test-environment.ts";

const QUESTION = "Who directed the film in which Mira Sand made her debut?";
const createHit = (title, raw_content) => ({
  url: `https://coast.example/${title.replaceAll(" ", "-")}`,
  title,
  raw_content,
});
const ACTOR_HIT = createHit(
  "Mira Sand",
  "Mira Sand is a singer.\n\nMira Sand made her film debut in Grey Tide at nineteen.",
);
const createFilmHit = (title) =>
  createHit(title, "Grey Tide is a 1994 drama about herring fishers. It was directed by Ola Brandt.");
const isLinkQuery = (query) => query === "Grey Tide directed";

test.each([
  ["proposes no query", "CONTINUE: the director", "Grey Tide"],
  ["asks for the same search", "CONTINUE: more\n1. Grey Tide directed", "Herring dramas"],
])("the page that a passage names is read when the researcher %s", async (_, reply, title) => {
  const onWebRequest = ({ query, sendJson }) =>
    sendTavilyResults(sendJson, [isLinkQuery(query) ? createFilmHit(title) : ACTOR_HIT]);
  const { research, model, queries } = await createTestEnvironment({
    onWebRequest,
    script: { researcher: reply },
  });
  await research(QUESTION);
  expect(model.calls.at(-1).prompt).toContain("debut in Grey Tide");
  expect(model.calls.at(-1).prompt).toContain("Ola Brandt");
  expect([model.calls.length, queries.filter(isLinkQuery).length]).toEqual([3, 1]);
});

test("a failed link search leaves the run resumable, and no completed request is repeated", async () => {
  let isDown = true;
  const onWebRequest = ({ query, sendJson }) =>
    isLinkQuery(query) && isDown
      ? (sendJson({}, 503) ?? true)
      : sendTavilyResults(sendJson, [isLinkQuery(query) ? createFilmHit("Grey Tide") : ACTOR_HIT]);
  const script = { researcher: "CONTINUE: more\n1. Grey Tide directed", writer: "It was directed by Ola Brandt." };
  const { research, resume, model, queries } = await createTestEnvironment({ onWebRequest, script });
  const { id, error } = await research(QUESTION);
  isDown = false;
  queries.length = 0;
  expect([error.code, (await resume(id)).summary]).toEqual(["search_failed", "It was directed by Ola Brandt. [1]"]);
  expect([model.calls.length, queries]).toEqual([3, ["Grey Tide directed"]]);
});

test("an answer that cites only its last hop needs no confirmation", async () => {
  const onWebRequest = ({ query, sendJson }) =>
    sendTavilyResults(sendJson, [isLinkQuery(query) ? createFilmHit("Grey Tide") : ACTOR_HIT]);
  const writer = ["It was directed by Ola Brandt.", "NO_EVIDENCE"];
  const { research } = await createTestEnvironment({
    onWebRequest,
    script: { researcher: "CONTINUE: more\n1. Grey Tide directed", writer },
  });
  expect((await research(QUESTION)).summary).toBe("It was directed by Ola Brandt. [1]");
});

test("a finding from a second hop cites both pages", async () => {
  const onWebRequest = ({ query, sendJson }) =>
    sendTavilyResults(sendJson, [isLinkQuery(query) ? createFilmHit("Grey Tide") : ACTOR_HIT]);
  const researcher = ["CONTINUE: the director", createFinding("It was directed by Ola Brandt.", "Ola Brandt")];
  const { research, model } = await createTestEnvironment({ onWebRequest, script: { researcher } });
  const { summary, sources } = await research(QUESTION);
  expect(summary).toMatch(/^It was directed by Ola Brandt\. \[1\] ?\[2\]$/);
  expect(sources.map(({ title }) => title)).toEqual(["Mira Sand", "Grey Tide"]);
  expect(model.getCalls("writer")).toEqual([]);
});
