import { isPathAllowed } from "../../src/documents/directory-listing.ts";
import { resolveRealPath, toFilePath } from "../../src/documents/file-path.ts";
import type { Run } from "../../src/store/runs.ts";
import type { Store } from "../../src/store/store.ts";
import { isLocalFile } from "../../src/text/url.ts";

export const getDocumentRoots = ({ options }: Run): string[] => (options.docs ?? []).map(resolveRealPath);

function createRunFilter(store: Store, allowedDirectories: string[] | undefined): (run: Run) => boolean {
  if (!allowedDirectories) return () => true;
  const realDirectories = allowedDirectories.map(resolveRealPath);
  return (run) =>
    run.customSourceNames.length === 0 &&
    getDocumentRoots(run).every((root) => isPathAllowed(root, realDirectories)) &&
    // A symbolic link in `docs` may have had another target when the run read it.
    store.pages
      .listRunPages(run.id)
      .every(({ url }) => !isLocalFile(url) || isPathAllowed(toFilePath(url), realDirectories));
}

/** Newest first. */
export const listVisibleRuns = (store: Store, allowedDirectories: string[] | undefined): Run[] =>
  store.runs.listDetails().filter(createRunFilter(store, allowedDirectories));

export const findVisibleRun = (store: Store, prefix: string, allowedDirectories: string[] | undefined): Run =>
  store.runs.find(prefix, createRunFilter(store, allowedDirectories));
