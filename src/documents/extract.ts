import { parsePublishedDate } from "../text/dates.ts";
import { decodeChunks } from "../text/decode.ts";
import { toSingleLine, truncateText } from "../text/sanitize.ts";
import type { Chunk, Page } from "../types.ts";
import { generatePassages } from "./chunking.ts";
import { detectFormat } from "./formats.ts";
import { ExtractionError } from "./limits.ts";
import type { ParsedDocument } from "./parsers/parser.ts";

export interface ExtractJob {
  url: string;
  /** A string is Markdown or plain text from a search provider. */
  content: Uint8Array | string;
  contentType: string;
  /** For a downloaded page, the title in `content` takes precedence. */
  title: string;
  date?: string;
  /** True for a local file, which is read whole, keeps `title` and is not sniffed for HTML. */
  isFile?: boolean;
}

const MIN_TEXT_CHARS = 16;

async function parseContent({ url, content, contentType, isFile }: ExtractJob): Promise<ParsedDocument> {
  if (typeof content === "string") {
    const { parseMarkdown: readMarkdown, parsePlainText: readPlainText } = await import("./parsers/markdown.ts");
    return contentType.includes("markdown") ? readMarkdown(content) : readPlainText(content);
  }
  const format = detectFormat(content, contentType, isFile);
  if (!format) throw new ExtractionError({ code: "unsupported_format", params: { contentType } });
  if (format.rejectsBinary) {
    const [firstChunk = ""] = decodeChunks(content);
    const nulCount = firstChunk.slice(0, 4096).split("\0").length - 1;
    // A single NUL in a line or more of text is a stray byte.
    if (nulCount > (firstChunk.length >= MIN_TEXT_CHARS ? 1 : 0)) throw new ExtractionError({ code: "binary_content" });
  }
  return (await format.loadParser())(content, contentType, { url, isFile });
}

export type PageMetadata = Omit<Page, "blocks">;

/** Like `extractPage`, but computes the passages on demand. */
export async function extractLazily(job: ExtractJob): Promise<{ metadata: PageMetadata; passages: Iterable<Chunk> }> {
  const { title, date, blocks, problem } = await parseContent(job);
  const contentTitle = typeof job.content === "string" || job.isFile ? "" : toSingleLine(title ?? "");
  const metadata = {
    url: job.url,
    title: truncateText(contentTitle || job.title || toSingleLine(title ?? "") || job.url, 200),
    date: job.date ?? parsePublishedDate(date),
    ...(problem && { problem }),
  };
  return { metadata, passages: generatePassages(blocks, metadata.title) };
}

/** Extracts the main text of a page or file and splits it into passages. */
export async function extractPage(job: ExtractJob): Promise<Page> {
  const { metadata, passages } = await extractLazily(job);
  return { ...metadata, blocks: [...passages] };
}
