import { readFileSync } from "node:fs";
import { Defuddle } from "defuddle/node";
import { parseHTML } from "linkedom";
import { listDocuments } from "../src/documents/directory-listing.ts";
import { extractPage } from "../src/documents/extract.ts";
import { extractBlocks } from "../src/documents/parsers/dom-blocks.ts";
import { decodeHtml } from "../src/documents/parsers/html.ts";
import type { Block } from "../src/types.ts";
import { readJsonLines, resolveDataPath } from "./harness/data.ts";
import { computeSum, printTable } from "./harness/table.ts";

export interface SavedPage {
  file: string;
  url: string;
  with: string[];
  without: string[];
  type: string;
}

export const loadSavedPages = (): SavedPage[] => readJsonLines<SavedPage>(resolveDataPath("pages", "index.jsonl"));

export async function extractWithDossier({ file, url }: SavedPage): Promise<Block[]> {
  const [{ path = "", contentType = "" } = {}] = listDocuments(resolveDataPath("pages", file)).files;
  return (await extractPage({ url, title: "", content: readFileSync(path), contentType })).blocks;
}

async function extractWithDefuddle({ file, url }: SavedPage): Promise<Block[]> {
  const { document } = parseHTML(decodeHtml(readFileSync(resolveDataPath("pages", file)), ""));
  const { content } = await Defuddle(document, url, { useAsync: false });
  return extractBlocks(parseHTML(`<html><body>${content}</body></html>`).document.body);
}

const normalizeText = (text: string): string =>
  text
    .normalize("NFC")
    .replace(/\u00ad/g, "")
    .replace(/\s+/g, " ")
    .trim();

async function scoreExtractor(
  name: string,
  pages: SavedPage[],
  extractPageBlocks: (page: SavedPage) => Promise<Block[]>,
): Promise<(string | number)[]> {
  const startTime = performance.now();
  const counts: Record<"matchedCount" | "expectedCount" | "noiseCount" | "garbledCount", number>[] = [];
  for (const page of pages) {
    const blocks = await extractPageBlocks(page);
    const text = normalizeText(
      blocks
        .map((block, index) => `${block.heading === blocks[index - 1]?.heading ? "" : block.heading} ${block.text}`)
        .join(" "),
    );
    const countMatches = (snippets: string[]): number =>
      snippets.filter((snippet) => text.includes(normalizeText(snippet))).length;
    counts.push({
      matchedCount: countMatches(page.with),
      expectedCount: page.with.length,
      noiseCount: countMatches(page.without),
      garbledCount: Number(/\ufffd|Ã[\u0080-\u00bf]|â€/.test(text)),
    });
  }
  const [matchedCount, expectedCount, noiseCount, garbledCount] = (
    ["matchedCount", "expectedCount", "noiseCount", "garbledCount"] as const
  ).map((field) => computeSum(counts.map((count) => count[field]))) as [number, number, number, number];
  const ratios = [
    matchedCount / (matchedCount + noiseCount),
    matchedCount / expectedCount,
    (2 * matchedCount) / (matchedCount + noiseCount + expectedCount),
  ];
  return [
    name,
    pages.length,
    ...ratios.map((ratio) => ratio.toFixed(3)),
    garbledCount,
    ((performance.now() - startTime) / 1000).toFixed(1),
  ];
}

export async function runBenchmark(): Promise<void> {
  const allPages = loadSavedPages();
  const htmlPages = allPages.filter(({ type }) => type === "html");
  printTable(
    ["Main text", "files", "precision", "recall", "F1", "garbled", "seconds"],
    [
      await scoreExtractor("Dossier, all formats", allPages, extractWithDossier),
      await scoreExtractor("HTML: Readability (used)", htmlPages, extractWithDossier),
      await scoreExtractor("HTML: Defuddle", htmlPages, extractWithDefuddle),
    ],
  );
}
