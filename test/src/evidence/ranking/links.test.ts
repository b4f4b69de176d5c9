import { expect, test } from "vitest";
import {
  createLinkRankingRequest,
  extractLinks,
  extractTitleTerms,
  preferLinkedPassages,
} from "../../../../src/evidence/ranking/links.ts";
import { extractTerms } from "../../../../src/text/terms.ts";
import { createPassage } from "../fixtures.ts";

const QUESTION = "When was the company that designed Varnholm Lighthouse founded?";
const bridge = createPassage(
  "The first keeper was Anna Holm. Varnholm Lighthouse was designed by Skerry Works. It has a European lens from Skerry Works.",
);

test.each(["Skerry Works (company)", "Skerry Works - Encyclopedia", "Skerry Works | Home"])(
  "the title terms of %j exclude its suffix",
  (title) => expect(extractTitleTerms(createPassage("", 1, title))).toEqual(extractTerms("Skerry Works")),
);

test("links are the distinct new names, ordered by their sentence's overlap with the question", () => {
  const links = extractLinks(QUESTION, [bridge]);
  expect(links.map(({ name }) => name)).toEqual(["Skerry Works", "Anna Holm"]);
  expect(links[0]).toMatchObject({ query: "Skerry Works company founded", bridge });
});

test("a name in the model's reply is preferred", () => {
  expect(extractLinks(QUESTION, [bridge], "Anna Holm")[0].name).toBe("Anna Holm");
});

test("a link ranks only the other pages whose title contains its name", () => {
  const passages = ["Skerry Works", "Skerry Works (company)", "Skerry Island"].map((title, index) =>
    createPassage("Skerry Works closed.", index + 1, title),
  );
  const candidates = passages.map((passage) => ({ passage, hitRank: 0 }));
  const link = { name: "Skerry Works", query: "Skerry Works founded", bridge: passages[0] };
  expect(createLinkRankingRequest(link, candidates)).toEqual({
    query: { queries: [link.query] },
    candidates: [candidates[1]],
  });
});

const createRanking = (passages) => passages.map((passage, index) => ({ passage, score: 1 - index / 10 }));
const OTHER_PASSAGES = [
  createPassage("The company was founded in 1790 at Orrin.", 2, "Norvik Foundry"),
  createPassage("The harbour was surveyed by Anna Holm.", 3, "Aldmouth"),
  createPassage("The company was founded in 1842.", 4, "Skerry Works"),
];

test("a page that the subject's passage names is raised, and a page that shares no name with it is lowered", () => {
  const ranking = preferLinkedPassages(QUESTION, createRanking([...OTHER_PASSAGES, bridge]));
  expect(ranking.map(({ passage }) => passage.source.title)).toEqual([
    "Skerry Works",
    "Aldmouth",
    "Varnholm Lighthouse",
    "Norvik Foundry",
  ]);
});

test.each([
  ["no passage mentions the subject", QUESTION],
  ["the question has no name", "When was the company founded?"],
])("the ranking is unchanged if %s", (_, question) => {
  const ranking = createRanking(OTHER_PASSAGES);
  expect(preferLinkedPassages(question, ranking)).toEqual(ranking);
});
