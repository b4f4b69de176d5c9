import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { splitIntoPassages } from "../../src/documents/chunking.ts";
import { parsePlainText } from "../../src/documents/parsers/markdown.ts";
import { Store } from "../../src/store/store.ts";
import type { WebPage } from "./data.ts";
import { type LoopbackServer, startLoopbackServer } from "./loopback.ts";
import { createTempDirectory } from "./node-process.ts";
import { buildPdf } from "./pdf.ts";

const LINE_CHARS = 110;
const LINES_PER_PDF_PAGE = 50;
const DOCUMENT_CHARS = 50_000;
const PAGES_PER_RUN = 15;

export function writeDocuments(pages: WebPage[], count: number): string {
  const directory = createTempDirectory();
  const text = pages.map((page) => page.text).join("\n\n");
  for (let index = 0; index < count; index++) {
    const start = (index * DOCUMENT_CHARS) % (text.length - DOCUMENT_CHARS);
    writeFileSync(
      join(directory, `${index}.${index % 2 === 0 ? "txt" : "md"}`),
      text.slice(start, start + DOCUMENT_CHARS),
    );
  }
  return directory;
}

/** Adds completed runs `startIndex` to `endIndex - 1`, each with PAGES_PER_RUN distinct pages. */
export function addRuns(home: string, pages: WebPage[], startIndex: number, endIndex: number): void {
  const store = new Store(home);
  const parsedPages = pages.map(({ title, text }) => ({
    title,
    blocks: splitIntoPassages(parsePlainText(text).blocks),
  }));
  store.runInTransaction(() => {
    for (let runIndex = startIndex; runIndex < endIndex; runIndex++) {
      const { id } = store.runs.create(`run${runIndex}`, `Question ${runIndex}`, {}, []);
      store.runs.setStatus(id, "completed");
      for (let index = runIndex * PAGES_PER_RUN; pages.length > 0 && index < (runIndex + 1) * PAGES_PER_RUN; index++) {
        const url = `https://page.example/${index}`;
        const pageId = store.pages.save({ url, title: "", blocks: [], ...parsedPages[index % parsedPages.length] });
        store.getSearches(id).savePageRecord(url, { url, pageId, used: true, dropped: null, note: null });
      }
    }
  });
  store.close();
}

export interface ResponseBody {
  type: string;
  bytes: Buffer;
}

function splitIntoLines(pages: WebPage[], charCount: number): string[] {
  const text = pages
    .map((page) => page.text)
    .join(" ")
    .replace(/[^ -;=?-~]/g, "");
  return text.slice(0, charCount).match(new RegExp(`.{1,${LINE_CHARS}}`, "g")) ?? [];
}

export function buildLongPage(pages: WebPage[], charCount: number): ResponseBody {
  const paragraphs = splitIntoLines(pages, charCount).map((line) => `<p>${line}</p>`);
  return {
    type: "text/html",
    bytes: Buffer.from(`<html><body><article>${paragraphs.join("")}</article></body></html>`),
  };
}

export function buildLongPdf(pages: WebPage[], length: number): ResponseBody {
  const lines = splitIntoLines(pages, length * LINES_PER_PDF_PAGE * LINE_CHARS);
  const getPageLines = (page: number): string[] =>
    lines.slice(page * LINES_PER_PDF_PAGE, (page + 1) * LINES_PER_PDF_PAGE);
  return { type: "application/pdf", bytes: buildPdf(Array.from({ length }, (_, page) => getPageLines(page))) };
}

/** Starts a mock SearXNG server whose only hit returns `bytes`. */
export const startSingleHitServer = ({ type, bytes }: ResponseBody): Promise<LoopbackServer> =>
  startLoopbackServer(({ url, sendJson, response }) =>
    url.searchParams.has("q")
      ? sendJson({ results: [{ url: `${url.origin}/big`, title: "City" }] })
      : response.writeHead(200, { "content-type": type }).end(bytes),
  );
