import { expect, test } from "vitest";
import { PAGES, QUESTION } from "../../support/pages.ts";
import { createTestEnvironment, sendTavilyResults } from "../../support/test-environment.ts";

const INTRODUCTION = "Varnholm Lighthouse is 47 metres tall.";
const PLAIN_TEXT = "Keepers with HLA-B*57:01 or HLA-B*58:01 who served <a year or >65 years were excluded.";

async function getResearcherPrompt({ research, model }, options) {
  await research(QUESTION, { depth: "quick", ...options });
  return model.getCalls("researcher")[0]?.prompt;
}

test("a PubMed abstract keeps superscripts, asterisks and angle brackets", async () => {
  const abstract = `${INTRODUCTION} It emits 10<sup>6</sup> candela. ${PLAIN_TEXT.replace("<", "&lt;").replace(">", "&gt;")}`;
  const fixture = await createTestEnvironment({
    onWebRequest: ({ url, response }) =>
      response.end(
        url.pathname === "/esearch.fcgi"
          ? JSON.stringify({ esearchresult: { idlist: ["42"] } })
          : `<?xml version="1.0"?><PubmedArticleSet><PubmedArticle><PMID>42</PMID><ArticleTitle>Varnholm</ArticleTitle>
            <Abstract><AbstractText>${abstract}</AbstractText></Abstract></PubmedArticle></PubmedArticleSet>`,
      ),
  });
  const env = { ...fixture.env, PUBMED_BASE_URL: fixture.webServer.url };
  const prompt = await getResearcherPrompt(fixture, { search: ["pubmed"], env });
  expect(prompt).toContain(`It emits 10^6 candela. ${PLAIN_TEXT}`);
});

test.each([
  [undefined, PLAIN_TEXT, PLAIN_TEXT],
  ["markdown", "The **lamp** is [electric](https://coast.example/lamp).", "The lamp is electric."],
])("a custom hit with format %s is parsed in that format", async (format, text, expected) => {
  const source = { name: "wiki", search: async () => [{ ...PAGES[0], text: `${INTRODUCTION} ${text}`, format }] };
  expect(await getResearcherPrompt(await createTestEnvironment(), { sources: [source] })).toContain(expected);
});

test("Tavily's text is parsed as Markdown and keeps its exponents", async () => {
  const markdown = `${INTRODUCTION} Its **lamp** emits 10<sup>6</sup> candela at 2 s<sup>-1</sup> since the 19<sup>th</sup> century.`;
  const fixture = await createTestEnvironment({
    onWebRequest: ({ sendJson }) => sendTavilyResults(sendJson, [{ url: PAGES[0].url, raw_content: markdown }]),
  });
  expect(await getResearcherPrompt(fixture)).toContain("Its lamp emits 10^6 candela at 2 s^-1 since the 19th century.");
});
