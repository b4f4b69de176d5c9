import { readFileSync } from "node:fs";
import { formatPassages } from "../agents/shared/prompts.ts";
import { DocumentIndexer } from "../graph/retrieval/document-indexer.ts";
import { PageLoader } from "../graph/retrieval/page-loader.ts";
import { type ExtractJob, extractPage } from "../src/documents/extract.ts";
import { Extractor } from "../src/documents/extractor.ts";
import { Store } from "../src/store/store.ts";
import { getPageKey } from "../src/text/url.ts";
import type { Page } from "../src/types.ts";
import { readJsonLines, resolveDataPath } from "./harness/data.ts";
import { startLoopbackServer } from "./harness/loopback.ts";
import { createTempDirectory } from "./harness/node-process.ts";
import { formatShare, printTable } from "./harness/table.ts";

interface DocumentCase {
  name: string;
  file: string;
  via: "docs" | "page" | "raw_content";
  question: string;
  shown: string[];
  not_shown: string[];
  title?: string;
  snippet?: string;
}

/** Parses in the main thread, so that the benchmark measures the source without a build. */
class InProcessExtractor extends Extractor {
  override extract(job: ExtractJob): Promise<Page> {
    return extractPage(job);
  }
}

/** Stores the case's file through the code that a run uses, and returns the IDs of the stored pages. */
async function storeCase(
  { name, file, via, question, title = "", snippet = "" }: DocumentCase,
  store: Store,
): Promise<number[]> {
  const path = resolveDataPath("documents", file);
  const services = { store, extractor: new InProcessExtractor(), signal: new AbortController().signal };
  if (via === "docs") {
    const indexer = new DocumentIndexer({ ...services, paths: [path], emit: () => {} });
    await indexer.indexDocuments();
    return indexer.listPageIds();
  }
  store.runs.create(name, question, {}, []);
  await using resources = new AsyncDisposableStack();
  const filters = { site: [], block: [] };
  const loader = new PageLoader({ ...services, runId: name, filters, allowPrivate: true, env: {} });
  const server = await startLoopbackServer(({ response }) =>
    response.writeHead(200, { "content-type": "text/html" }).end(readFileSync(path)),
  );
  resources.defer(() => server.close());
  resources.defer(() => loader.close());
  const hit = { url: `${server.url}/${name}`, title, snippet };
  if (via === "raw_content") {
    const page = await loader.parseSuppliedText({ ...hit, text: readFileSync(path, "utf8"), format: "markdown" });
    return page ? [store.pages.save(page)] : [];
  }
  await loader.loadHit({ ...hit, date: null, pageId: null, dropped: null, visibility: "public" });
  const pageId = store.getSearches(name).getPageRecord(getPageKey(hit.url))?.pageId;
  return pageId ? [pageId] : [];
}

/** Returns the reason why `prompts`, one per passage, fail the case, or an empty string. */
function findFailure({ shown, not_shown: forbidden }: DocumentCase, prompts: string[]): string {
  // A case may quote a cell such as "Oak panels" as the question spells it.
  const includesText = (prompt: string, text: string): boolean => prompt.toLowerCase().includes(text.toLowerCase());
  const forbiddenText = forbidden.find((text) => prompts.some((prompt) => includesText(prompt, text)));
  if (forbiddenText) return `a passage has "${forbiddenText}"`;
  const isShown = prompts.some((prompt) => shown.every((text) => includesText(prompt, text)));
  return isShown ? "" : `no passage has all of ${JSON.stringify(shown)}`;
}

/** Checks each passage as the writer's prompt shows it. `nameFilter` selects cases and prints their passages. */
export async function runBenchmark(nameFilter?: string): Promise<void> {
  const cases = readJsonLines<DocumentCase>(resolveDataPath("documents", "cases.jsonl"));
  const rows: string[][] = [];
  for (const documentCase of cases.filter(({ name }) => new RegExp(nameFilter ?? "").test(name))) {
    using store = new Store(createTempDirectory());
    const prompts = (await storeCase(documentCase, store))
      .flatMap((pageId) => store.pages.getPagePassages(pageId))
      .map((passage) => formatPassages([passage]));
    if (nameFilter) console.log(`${prompts.join("\n")}\n`);
    const failure = findFailure(documentCase, prompts);
    rows.push([documentCase.name, failure ? "failed" : "passed", failure]);
  }
  printTable(["Document case", "result", "reason"], [...rows, ["all", formatShare(rows, (row) => !row[2]), ""]]);
}
