import { expect, test } from "vitest";
import { PAGES, QUESTION } from "../../support/pages.ts";
import { createTestEnvironment, sendTavilyResults } from "../../support/test-environment.ts";

test.each([
  ["Varnholm tower height site:coast.example OR site:sea.example", "Varnholm tower height"],
  ["Varnholm tower height filetype:pdf", "Varnholm tower height"],
  ['intitle:"Varnholm tower" height', "Varnholm tower height"],
])("operators are removed from the planned query %s", async (plannedQuery, expectedQuery) => {
  const { research, queries } = await createTestEnvironment({
    script: { strategist: `PLAN:\n1. Height | ${plannedQuery}` },
    onWebRequest: ({ query, sendJson }) => query !== expectedQuery && sendTavilyResults(sendJson, []),
  });
  const { status } = await research(QUESTION, { depth: "quick" });
  expect(queries).toContain(expectedQuery);
  expect(status).toBe("completed");
});

test("truncation of a hit's text produces one notice", async () => {
  const text = `${PAGES[0].text}\n\n`.padEnd(2_000_001, " ");
  const source = { name: "wiki", search: async () => [{ ...PAGES[0], text }] };
  const { research, getNotices } = await createTestEnvironment();
  expect((await research(QUESTION, { depth: "quick", sources: [source] })).status).toBe("completed");
  expect(getNotices().filter((message) => message.includes("truncated"))).toEqual([
    `The text of ${PAGES[0].url} was truncated from 2000001 to 2000000 characters.`,
  ]);
});
