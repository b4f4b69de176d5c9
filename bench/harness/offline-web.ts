import Database from "better-sqlite3";
import escapeHtml from "escape-html";
import type { WebPage } from "./data.ts";
import { type Exchange, type LoopbackServer, startLoopbackServer } from "./loopback.ts";

export interface WebHit extends WebPage {
  id: number;
  snippet: string;
}

export type WebSearch = (query: string, limit: number) => WebHit[];

export function indexPages(pages: WebPage[]): WebSearch {
  const db = new Database(":memory:");
  db.exec("CREATE VIRTUAL TABLE pages USING fts5(title, text, tokenize='porter unicode61 remove_diacritics 2')");
  const insert = db.prepare("INSERT INTO pages(rowid, title, text) VALUES (?, ?, ?)");
  db.transaction(() => {
    for (const [id, page] of pages.entries()) insert.run(id, page.title, page.text);
  })();
  const rankStatement = db
    .prepare<[string, number], number>("SELECT rowid FROM pages(?) ORDER BY bm25(pages, 5, 1) LIMIT ?")
    .pluck();
  return (query, limit) => {
    const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}]+/gu))].slice(0, 60);
    if (words.length === 0) return [];
    return rankStatement.all(words.map((word) => `"${word}"`).join(" OR "), limit).map((id) => {
      const page = pages[id] as WebPage;
      return { ...page, id, snippet: selectSnippet(page.text, words) };
    });
  };
}

function selectSnippet(text: string, words: string[]): string {
  const countMatches = (paragraph: string): number =>
    words.filter((word) => word.length > 3 && paragraph.toLowerCase().includes(word)).length;
  const best = text
    .split("\n\n")
    .reduce((bestParagraph, paragraph) =>
      countMatches(paragraph) > countMatches(bestParagraph) ? paragraph : bestParagraph,
    );
  return best.slice(0, 300);
}

function renderPageHtml({ title, text }: WebPage): string {
  const body = text.split("\n\n").map((paragraph) => `<p>${escapeHtml(paragraph)}</p>`);
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${escapeHtml(title)}</title></head>
<body><nav><a href="/">Main page</a></nav><main><article><h1>${escapeHtml(title)}</h1>
${body.join("\n")}</article></main><footer><a href="/">About</a></footer></body></html>`;
}

/** Mocks Tavily (POST /search) and SearXNG (GET /search), and serves each page as HTML. */
export function createOfflineWebHandler(pages: WebPage[]): (exchange: Exchange) => unknown {
  const search = indexPages(pages);
  return ({ url, body, request, response, sendJson }) => {
    const getLocalUrl = (hit: WebHit): string => `${url.origin}/page/${hit.id}`;
    const page = pages[Number(/^\/page\/(\d+)$/.exec(url.pathname)?.[1])];
    if (page) return response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(renderPageHtml(page));
    if (request.method === "POST" && url.pathname === "/search") {
      const { query, max_results: limit = 5, include_raw_content: includeRawContent } = JSON.parse(body);
      const results = search(query, limit).map((hit, rank) => ({
        title: hit.title,
        // A hit with raw_content is never fetched, so it can keep its public URL.
        url: includeRawContent ? hit.url : getLocalUrl(hit),
        content: hit.snippet,
        raw_content: includeRawContent ? hit.text : null,
        score: 1 / (rank + 1),
      }));
      return sendJson({ query, results, images: [], response_time: 0 });
    }
    const query = url.searchParams.get("q");
    if (query === null) return sendJson({ error: "not found" }, 404);
    const results = search(query, 10).map((hit) => ({
      title: hit.title,
      url: getLocalUrl(hit),
      content: hit.snippet,
      engines: ["offline"],
      category: "general",
    }));
    return sendJson({ query, results, answers: [], infoboxes: [], suggestions: [], unresponsive_engines: [] });
  };
}

export const startOfflineWeb = (pages: WebPage[], port = 0): Promise<LoopbackServer> =>
  startLoopbackServer(createOfflineWebHandler(pages), port);
