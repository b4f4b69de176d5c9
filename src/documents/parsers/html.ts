import { extractBlocks } from "./dom-blocks.ts";
import { decodeHtml, parseHtmlDocument } from "./html-document.ts";
import type { ParsedDocument, ParserContext } from "./parser.ts";

export { decodeHtml };

function readWholeDocument(document: Document, html: string): ParsedDocument {
  for (const menu of document.querySelectorAll("nav")) if (!menu.querySelector("p, table")) menu.remove();
  return {
    title: document.querySelector("title")?.textContent ?? undefined,
    date:
      /"datePublished"\s*:\s*"([^"]+)"/.exec(html)?.[1] ??
      document.querySelector("meta[property='article:published_time']")?.getAttribute("content") ??
      undefined,
    blocks: extractBlocks(document.body),
  };
}

export async function parseHtmlPage(
  bytes: Uint8Array,
  contentType: string,
  { url, isFile }: ParserContext = { url: "" },
): Promise<ParsedDocument> {
  const html = decodeHtml(bytes, contentType);
  const document = parseHtmlDocument(html);
  if (isFile) return readWholeDocument(document, html);
  const { selectMainContent } = await import("./main-content.ts");
  const { title, date, elements } = selectMainContent(document, url);
  return { title, date, blocks: extractBlocks(document.body, { isIncluded: (element) => elements.has(element) }) };
}
