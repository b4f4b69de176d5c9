import { expect, test } from "vitest";
import { selectSubjectPassages } from "../../../../src/evidence/ranking/subject-passages.ts";

/** The ID of a passage is 100 times `pageId` plus its position. */
const createPage = (pageId, visibility = "public") =>
  Array.from({ length: 9 }, (_, position) => ({
    id: pageId * 100 + position,
    position,
    source: { id: pageId, visibility },
  }));
const rankPassage = (passage, relevance) => ({ passage, relevance, score: Math.exp(relevance / 5) });
const listIds = (ranking) => ranking.map(({ passage }) => passage.id);
const listPageIds = (ranking) => [...new Set(ranking.map(({ passage }) => passage.source.id))];

const [firstPage, secondPage] = [createPage(1), createPage(2)];
const candidates = [...firstPage, ...secondPage];

test("a relevant passage is followed by its context, nearest first, and distant passages are excluded", () => {
  const questionRanking = firstPage.map((passage) => rankPassage(passage, passage.position === 4 ? 8 : -11));
  expect(listIds(selectSubjectPassages(firstPage, questionRanking, []))).toEqual([104, 103, 105, 102, 106]);
});

test.each([
  ["is kept if it is relevant to the question", [3, 0], -11, [1, 2]],
  ["is dropped if it is irrelevant to the question", [0, -10], -11, [1]],
  ["is dropped if it is far below the best page", [11, -3], -11, [1]],
  ["is kept if it matches a section very well", [3, -10], 9, [1, 2]],
  ["is dropped if it matches a section only moderately", [3, -10], 0, [1]],
])("a page %s", (_, [firstRelevance, secondRelevance], sectionRelevance, expectedPageIds) => {
  const questionRanking = [rankPassage(firstPage[0], firstRelevance), rankPassage(secondPage[0], secondRelevance)];
  const sectionRankings = [[rankPassage(secondPage[0], sectionRelevance)]];
  expect(listPageIds(selectSubjectPassages(candidates, questionRanking, sectionRankings))).toEqual(expectedPageIds);
});

test("a private page that is off the subject supplies only the passages that a section finds relevant", () => {
  const page = createPage(3, "private");
  const questionRanking = [rankPassage(page[0], -10)];
  expect(selectSubjectPassages(page, questionRanking, [])).toEqual([]);
  expect(listIds(selectSubjectPassages(page, questionRanking, [[rankPassage(page[8], 0)]]))).toEqual([308, 307, 306]);
});

test("a passage that is near several relevant passages, or in several rankings, is listed once", () => {
  const ranking = firstPage.map((passage) => rankPassage(passage, 5));
  const ids = listIds(selectSubjectPassages(firstPage, [...ranking, ...ranking], [ranking, ranking]));
  expect(ids).toEqual(firstPage.map(({ id }) => id));
});
