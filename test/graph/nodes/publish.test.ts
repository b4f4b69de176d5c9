import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PAGES, QUESTION } from "../../support/pages.ts";
import { createTempDirectory, createTestEnvironment } from "../../support/test-environment.ts";

test("sources that disagree are both quoted", async () => {
  const { research } = await createTestEnvironment({
    pages: [PAGES[0], { ...PAGES[0], url: "https://other.example/", text: PAGES[0].text.replace("47", "52") }],
  });
  expect((await research()).markdown).toMatch(
    /## Where sources disagree\n\n- “The tower is 47 metres.*” \[1\] “The tower is 52 metres.*” \[2\]/,
  );
});

test("file names are safe on every platform", async () => {
  const { research } = await createTestEnvironment({
    script: { strategist: 'PLAN:\n1. Tower | ../../CON: Varnholm "tower"?*<>\\ nul.' },
  });
  for (const name of readdirSync(join((await research()).folder, "notes")))
    expect(name).toMatch(/^\d\d-[a-z\d-]{1,40}\.md$/);
});

test("a second report lists only the sources that it cites, numbered from 1", async () => {
  const { research } = await createTestEnvironment();
  await research();
  const { sources, claims } = await research("When was the survey ship Tern launched?");
  expect([sources.map(({ number, title }) => [number, title]), claims[0].citations[0].source]).toEqual([
    [[1, "Tern (ship)"]],
    1,
  ]);
});

test("the report counts unreadable files, and the result lists all of them", async () => {
  const fileNames = Array.from({ length: 30 }, (_, index) => `damaged-${index}.pdf`);
  const directory = createTempDirectory({
    ...Object.fromEntries(fileNames.map((name) => [name, `%PDF-1.4 ${name}`])),
    "lighthouse.txt": PAGES[0].text,
  });
  const { research } = await createTestEnvironment();
  const { markdown, gaps } = await research(QUESTION, { docs: [directory] });
  expect(markdown).toContain("Could not be read: 30 in total, 22 not listed");
  expect(markdown.match(/damaged-\d+/g)).toHaveLength(8);
  expect(gaps.map((gap) => /damaged-\d+\.pdf/.exec(gap)?.[0]).sort()).toEqual(fileNames.sort());
});
