import { existsSync } from "node:fs";
import { isPathAllowed, requireDocuments } from "../../src/documents/directory-listing.ts";
import { resolveRealPath, toFilePath } from "../../src/documents/file-path.ts";
import { DossierError } from "../../src/errors.ts";
import type { EmitEvent } from "../../src/events.ts";
import { buildFindings } from "../../src/report/findings.ts";
import type { RunPage } from "../../src/store/pages.ts";
import type { Run } from "../../src/store/runs.ts";
import type { Store } from "../../src/store/store.ts";
import { toSingleLine } from "../../src/text/sanitize.ts";
import { isLocalFile } from "../../src/text/url.ts";
import type { Exchange } from "../../src/types.ts";
import { DocumentIndexer } from "../retrieval/document-indexer.ts";
import { createDocumentTitles } from "../retrieval/document-titles.ts";
import { getDocumentRoots, listVisibleRuns } from "../runtime/access.ts";
import type { Runtime } from "../runtime/runtime.ts";

export interface AskScope {
  /** The only pages that the answer may cite. */
  pageIds: number[];
  /** The run that a question without a subject refers to. */
  previousExchange?: Exchange;
}

interface ScopeSelection {
  run?: Run;
  docs?: string[];
  allowedDirectories?: string[];
}

interface IndexingContext {
  runtime: Runtime;
  emit: EmitEvent;
  signal: AbortSignal;
}

const listUsedPages = (store: Store, { id }: Run): RunPage[] =>
  store.pages.listRunPages(id).filter(({ isUsed }) => isUsed);

const getExchange = (store: Store, { id, question }: Run): Exchange => ({
  question,
  answer: buildFindings(store.runs.getReport(id)).summary,
});

function usesPrivateSources(store: Store, { id, options, customSourceNames }: Run): boolean {
  if (options.docs) return true;
  if (customSourceNames.length === 0) return false;
  // Only pages record a visibility, so custom sources count as public only if they alone returned pages, all public.
  const pages = store.pages.listRunPages(id);
  return Boolean(options.search) || pages.length === 0 || pages.some(({ visibility }) => visibility === "private");
}

/** Updates the index for `paths` and returns the page IDs of their current content. */
async function refreshDocuments(
  store: Store,
  paths: string[],
  { runtime, emit, signal }: IndexingContext,
): Promise<number[]> {
  const extractor = await runtime.loadExtractor();
  signal.throwIfAborted();
  const indexer = new DocumentIndexer({ paths, store, extractor, emit, signal });
  await indexer.indexDocuments();
  return indexer.listPageIds();
}

function selectRunScope(store: Store, run: Run): AskScope {
  const pages = listUsedPages(store, run);
  const urls = pages.map(({ url }) => url).filter(isLocalFile);
  const titles = createDocumentTitles(getDocumentRoots(run), urls.map(toFilePath));
  store.pages.setTitles(new Map(urls.map((url) => [url, titles.get(toFilePath(url)) ?? url])));
  return { pageIds: pages.map(({ id }) => id), previousExchange: getExchange(store, run) };
}

async function selectDocumentScope(
  store: Store,
  { run, docs = [], allowedDirectories }: ScopeSelection,
  context: IndexingContext,
): Promise<AskScope> {
  const deniedPath =
    allowedDirectories &&
    docs.find((path) => !isPathAllowed(resolveRealPath(path), allowedDirectories.map(resolveRealPath)));
  if (deniedPath)
    throw new DossierError("usage", `--docs ${toSingleLine(deniedPath)} is outside the allowed directories.`);
  requireDocuments(docs);
  const pageIds = await refreshDocuments(store, docs, context);
  if (!run) return { pageIds };
  const roots = docs.map(resolveRealPath);
  const runPages = listUsedPages(store, run).filter(
    ({ url }) => !isLocalFile(url) || !isPathAllowed(toFilePath(url), roots),
  );
  return { pageIds: [...pageIds, ...runPages.map(({ id }) => id)], previousExchange: getExchange(store, run) };
}

/** Public pages of every run, and the private sources of the newest run that had any, with files as they are now. */
async function selectDefaultScope(
  store: Store,
  allowedDirectories: string[] | undefined,
  context: IndexingContext,
): Promise<AskScope> {
  const runs = listVisibleRuns(store, allowedDirectories);
  const privateRun = runs.find((run) => usesPrivateSources(store, run));
  const roots = privateRun ? getDocumentRoots(privateRun) : [];
  for (const root of roots.filter((path) => !existsSync(path)))
    context.emit({ type: "notice", message: `Skipped ${toSingleLine(root)}: it no longer exists.` });
  const pageIds = new Set(await refreshDocuments(store, roots.filter(existsSync), context));
  for (const run of runs)
    for (const { id, url, visibility } of listUsedPages(store, run))
      if (visibility === "public" || (run === privateRun && !isLocalFile(url))) pageIds.add(id);

  const previousRun = runs.find(
    (run) => run.status === "completed" && (run === privateRun || !usesPrivateSources(store, run)),
  );
  if (!previousRun) return { pageIds: [...pageIds] };
  // The summary may quote a file that has since been changed or deleted.
  const isSummaryCurrent = listUsedPages(store, previousRun).every(({ id }) => pageIds.has(id));
  return {
    pageIds: [...pageIds],
    previousExchange: isSummaryCurrent
      ? getExchange(store, previousRun)
      : { question: previousRun.question, answer: "" },
  };
}

export async function selectAskScope(
  store: Store,
  selection: ScopeSelection,
  context: IndexingContext,
): Promise<AskScope> {
  if (selection.docs) return selectDocumentScope(store, selection, context);
  return selection.run
    ? selectRunScope(store, selection.run)
    : selectDefaultScope(store, selection.allowedDirectories, context);
}
