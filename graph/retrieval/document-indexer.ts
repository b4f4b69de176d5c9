import { basename } from "node:path";
import pLimit from "p-limit";
import {
  type DirectoryListing,
  isPathAllowed,
  type LocalFile,
  listDocuments,
} from "../../src/documents/directory-listing.ts";
import type { Extractor } from "../../src/documents/extractor.ts";
import { resolveRealPath, toFileUrl } from "../../src/documents/file-path.ts";
import { ExtractionError } from "../../src/documents/limits.ts";
import { listMissingPaths, readDocument } from "../../src/documents/read-document.ts";
import type { EmitEvent } from "../../src/events.ts";
import { formatReason, type Reason } from "../../src/reasons.ts";
import type { IndexedFile } from "../../src/store/documents.ts";
import type { Store } from "../../src/store/store.ts";
import { toSingleLine } from "../../src/text/sanitize.ts";
import { extractKeywords } from "../../src/text/terms.ts";
import type { Passage } from "../../src/types.ts";
import { createDocumentTitles } from "./document-titles.ts";

export interface DocumentIndexerOptions {
  /** The files and directories to index. */
  paths: string[];
  store: Store;
  extractor: Extractor;
  emit: EmitEvent;
  signal: AbortSignal;
}

export interface SkippedFile {
  title: string;
  reason: Reason;
}

type GetTitle = (path: string) => string;

const FILE_CONCURRENCY = 4;
const MAX_NAMES_PER_NOTICE = 10;
const MAX_MATCHES_PER_QUERY = 80;

/** A file system error or a parser timeout may not recur, so the file is read again at the next indexing. */
const isTransient = ({ code }: Reason): boolean => code === "system_error" || code === "parse_timeout";

const indexByPath = <Entry extends { path: string }>(entries: Entry[]): Map<string, Entry> =>
  new Map(entries.map((entry) => [entry.path, entry]));

function formatNames(entries: DirectoryListing["excluded"], getTitle: GetTitle): string {
  const names = entries.slice(0, MAX_NAMES_PER_NOTICE).map(({ path }) => getTitle(path));
  const omittedCount = entries.length - names.length;
  return names.join(", ") + (omittedCount > 0 ? ` and ${omittedCount} more` : "");
}

/** Keeps the full-text index of the user's documents up to date, and searches it. */
export class DocumentIndexer {
  private readonly options: DocumentIndexerOptions;
  private indexing?: Promise<void>;
  private pageIds: number[] = [];
  private skippedFiles: SkippedFile[] = [];

  constructor(options: DocumentIndexerOptions) {
    this.options = options;
  }

  /** Parses changed files and removes deleted ones, once per instance. The other methods report its result. */
  indexDocuments(): Promise<void> {
    this.indexing ??= this.updateIndex();
    return this.indexing;
  }

  listPageIds(): number[] {
    return this.pageIds;
  }

  listSkippedFiles(): SkippedFile[] {
    return this.skippedFiles;
  }

  findPassages(query: string): Passage[] {
    if (this.pageIds.length === 0) return [];
    const { pages } = this.options.store;
    return pages.searchPassages(extractKeywords(query), { pageIds: this.pageIds }, MAX_MATCHES_PER_QUERY);
  }

  private emitNotice(message: string): void {
    this.options.emit({ type: "notice", message });
  }

  /** Omits entries in hidden subdirectories, which were indexed under another root. */
  private listIndexedFiles(root: string): IndexedFile[] {
    return this.options.store.documents.listUnder(root).filter(({ path }) => isPathAllowed(path, [root]));
  }

  private async indexFiles(root: string, files: LocalFile[], getTitle: GetTitle): Promise<void> {
    const { store, extractor, emit, signal } = this.options;
    const task = `Indexing ${basename(root)}`;
    let indexedCount = 0;
    await pLimit(FILE_CONCURRENCY).map(files, async (file) => {
      try {
        store.documents.save(file.path, file.stamp, await readDocument(file, getTitle(file.path), extractor, signal));
      } catch (error) {
        if (!(error instanceof ExtractionError)) throw error;
        store.documents.save(file.path, isTransient(error.reason) ? "" : file.stamp, { problem: error.reason });
      }
      emit({ type: "transfer", task, unit: "files", done: ++indexedCount, total: files.length });
    });
  }

  private async updateIndex(): Promise<void> {
    const { documents } = this.options.store;
    const roots = [...new Set(this.options.paths.map(resolveRealPath))];
    const missingRoots = listMissingPaths(roots).filter((root) => this.listIndexedFiles(root).length > 0);
    for (const root of missingRoots)
      this.emitNotice(`${toSingleLine(root)} is gone, so its documents are read as last indexed.`);
    const retainedFiles = indexByPath(missingRoots.flatMap((root) => this.listIndexedFiles(root)));
    const listings = roots.filter((root) => !missingRoots.includes(root)).map(listDocuments);
    const files = indexByPath(listings.flatMap((listing) => listing.files));
    const unreadableEntries = indexByPath(listings.flatMap((listing) => listing.unreadable));
    const excludedEntries = indexByPath(
      listings.flatMap((listing) => listing.excluded).filter(({ path }) => !files.has(path)),
    );
    const isSelected = (path: string): boolean => files.has(path) || retainedFiles.has(path);
    const allPaths = [files, retainedFiles, unreadableEntries, excludedEntries].flatMap((map) => [...map.keys()]);
    const titles = createDocumentTitles(roots, allPaths);
    const getTitle: GetTitle = (path) => titles.get(path) ?? path;
    const exclusions = Map.groupBy(excludedEntries.values(), ({ reason }) => reason);
    const unsupportedFiles = exclusions.get("unsupported format") ?? [];
    for (const [reason, entries] of exclusions)
      if (entries !== unsupportedFiles) this.emitNotice(`Skipped ${formatNames(entries, getTitle)}: ${reason}.`);

    for (const { root, files: rootFiles } of listings) {
      const indexedFiles = indexByPath(this.listIndexedFiles(root));
      for (const path of indexedFiles.keys()) if (!isSelected(path)) documents.remove(path);
      const changedFiles = rootFiles.filter(({ path, stamp }) => indexedFiles.get(path)?.stamp !== stamp);
      await this.indexFiles(root, changedFiles, getTitle);
    }

    documents.setTitles(
      new Map([...titles].map(([path, title]) => [toFileUrl(files.get(path)?.rawPath ?? Buffer.from(path)), title])),
    );
    const selectedFiles = [...indexByPath(roots.flatMap((root) => this.listIndexedFiles(root))).values()].filter(
      ({ path }) => isSelected(path),
    );
    this.pageIds = selectedFiles.flatMap(({ pageId }) => pageId ?? []);
    this.skippedFiles = [
      ...selectedFiles.flatMap(({ path, problem }) => (problem ? { path, reason: problem } : [])),
      ...unreadableEntries.values(),
    ].map(({ path, reason }) => ({ title: getTitle(path), reason }));
    // This entry is first, because a report lists only the first few.
    if (unsupportedFiles.length > 0)
      this.skippedFiles.unshift({
        title: formatNames(unsupportedFiles, getTitle),
        reason: { code: "unsupported_files", params: { count: unsupportedFiles.length } },
      });
    for (const { title, reason } of this.skippedFiles) this.emitNotice(`Skipped ${title}: ${formatReason(reason)}.`);
  }
}
