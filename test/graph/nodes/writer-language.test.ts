import { expect, test } from "vitest";
import { stubEvidenceModels } from "../../support/evidence-models.ts";
import { QUESTION } from "../../support/pages.ts";
import { createTestEnvironment, sendTavilyResults } from "../../support/test-environment.ts";

const getLastPrompt = ({ body }) => body.messages.at(-1).content;

test.each([
  ["Dutch", "Hoe hoog is de vuurtoren van Varnholm?", "De vuurtoren van Varnholm is 47 meter hoog.", "Bronnen"],
  [
    "Polish",
    "Jak wysoka jest latarnia w Varnholm i kto to wie?",
    "Latarnia w Varnholm ma 47 metrów wysokości.",
    "Źródła",
  ],
  ["Spanish", `${QUESTION} Write the report in Spanish.`, "El faro de Varnholm mide 47 metros de altura.", "Fuentes"],
])("the report is written in %s", async (language, input, sentence, sourcesHeading) => {
  const hit = { url: "https://coast.example/faro", title: "Varnholm Lighthouse", raw_content: sentence };
  const { research, model, queries } = await createTestEnvironment({
    script: { writer: `${sentence} [1]` },
    onWebRequest: ({ sendJson }) => sendTavilyResults(sendJson, [hit]),
  });
  const { markdown } = await research(input);
  expect(getLastPrompt(model.getCalls("writer")[0])).toContain(`in ${language}`);
  expect(markdown).toContain(`## ${sourcesHeading}`);
  expect(markdown).toContain(sentence);
  expect([markdown, ...queries].join()).not.toContain("Spanish");
});

test("a Chinese question gets an entirely Chinese report, unless --language overrides it", async () => {
  stubEvidenceModels();
  const hit = {
    url: "https://coast.example/zh",
    title: "瓦恩灯塔",
    raw_content: "瓦恩灯塔高47米，于1871年首次点亮。每年约有1.8万名游客登上灯塔。",
  };
  const script = {
    strategist: "PLAN:\n1. 高度 | 瓦恩灯塔 高度",
    writer: "瓦恩灯塔高47米。它建于1999年。每年约有1.8万名游客。",
  };
  const { research, model } = await createTestEnvironment({
    script,
    onWebRequest: ({ sendJson }) => sendTavilyResults(sendJson, [hit]),
  });
  const { markdown, summary } = await research("瓦恩灯塔有多高？");
  expect(summary).toBe("瓦恩灯塔高47米。 [1] 每年约有1.8万名游客。 [1]");
  expect(markdown.replace(/https\S+|coast\.example/g, "")).not.toMatch(/[a-z]/i);
  expect(model.getCalls("writer")[0].prompt).toContain("in Chinese");
  expect((await research("瓦恩灯塔有多高？", { language: "German" })).markdown).toContain("## Quellen");
});

test("English headings and sentences for a Chinese question are regenerated", async () => {
  stubEvidenceModels();
  const hit = {
    url: "https://coast.example/zh",
    title: "瓦恩灯塔",
    raw_content: "瓦恩灯塔高47米，于1871年首次点亮。每年约有1.8万名游客登上灯塔。",
  };
  const strategist = [
    "PLAN:\n1. Height | 瓦恩灯塔 高度\n2. Visitors | 瓦恩灯塔 游客",
    "PLAN:\n1. 高度 | 瓦恩灯塔 高度\n2. 游客 | 瓦恩灯塔 游客",
  ];
  const writer = ["The tower is 47 metres tall [1].", "瓦恩灯塔高47米[1]。每年约有1.8万名游客[1]。"];
  const { research, events } = await createTestEnvironment({
    script: { strategist, writer },
    onWebRequest: ({ sendJson }) => sendTavilyResults(sendJson, [hit]),
  });
  const { markdown } = await research("介绍一下瓦恩灯塔");
  expect(events.find(({ type }) => type === "plan").sections.map(({ heading }) => heading)).toEqual(["高度", "游客"]);
  expect(markdown).toContain("瓦恩灯塔高47米。 [1] 每年约有1.8万名游客。 [1]");
  expect(markdown.replace(/https\S+|coast\.example/g, "")).not.toMatch(/[a-z]/i);
});
