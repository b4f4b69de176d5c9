import { resolve } from "node:path";
import { isInside, isPathAllowed } from "../../src/documents/directory-listing.ts";
import { resolveRealPath, toFilePath } from "../../src/documents/file-path.ts";
import { DossierError } from "../../src/errors.ts";
import { isRunFinished, type Run, toRunSummary } from "../../src/store/runs.ts";
import type { Store } from "../../src/store/store.ts";
import type { ForgetOptions, ForgetResult } from "../api.ts";
import { getDocumentRoots } from "../runtime/access.ts";

/** Deletes a run, the documents that only it read, and the index entries outside the `docs` of every other run. */
export function deleteRunData(store: Store, runId: string): void {
  const listPageIds = (id: string): number[] => store.pages.listRunPages(id).map((page) => page.id);
  const otherRuns = store.runs.listDetails().filter(({ id }) => id !== runId);
  const exclusivePageIds = new Set(listPageIds(runId)).difference(
    new Set(otherRuns.flatMap(({ id }) => listPageIds(id))),
  );
  const otherRoots = [...new Set(otherRuns.flatMap(getDocumentRoots))];
  // An unfinished run may still read any document under its roots.
  const unfinishedRoots = otherRuns.filter((run) => !isRunFinished(run)).flatMap(getDocumentRoots);
  const documentPaths = store.documents
    .listAll()
    .filter(
      ({ path, pageId }) => !isPathAllowed(path, pageId && exclusivePageIds.has(pageId) ? unfinishedRoots : otherRoots),
    )
    .map(({ path }) => path);
  store.deleteData({ runIds: [runId], documentPaths });
}

export function forgetPath(store: Store, path: string, { dryRun }: ForgetOptions): ForgetResult {
  // An empty path would resolve to the working directory.
  if (!path) throw new DossierError("usage", "The path is empty.", "Give the file or directory to forget.");
  const targets = [resolve(path), resolveRealPath(path)];
  const isTargeted = (candidate: string): boolean => targets.some((target) => isInside(candidate, target));
  const pages = store.pages.listFilePages().filter(({ url }) => isTargeted(toFilePath(url)));
  const urls = new Set(pages.map(({ url }) => url));
  const documentPaths = store.documents
    .listAll()
    .map((file) => file.path)
    .filter(isTargeted);
  const files = [...new Set([...documentPaths, ...urls.values().map(toFilePath)])].sort();
  const hasReadTarget = (run: Run): boolean => {
    const roots = getDocumentRoots(run);
    // The strategist's search results are not recorded as pages, yet its question or plan may quote them.
    const hasUnrecordedReads = !isRunFinished(run) && store.getSearches(run.id).listSearches().length > 0;
    return (
      [...(run.options.docs ?? []), ...roots].some(isTargeted) ||
      (hasUnrecordedReads && files.some((file) => isPathAllowed(file, roots))) ||
      store.pages.listRunPages(run.id).some(({ url }) => urls.has(url)) ||
      store.runs.citesAnyUrl(run.id, [...urls])
    );
  };
  const allRuns = store.runs.listDetails();
  const runs = allRuns.filter((run) => run.options.docs && hasReadTarget(run));
  // A running run over a parent directory may read the target at any moment.
  const runningRun = allRuns.find(
    (run) =>
      run.status === "running" &&
      (runs.includes(run) || targets.some((target) => isPathAllowed(target, getDocumentRoots(run)))),
  );
  if (runningRun)
    throw new DossierError(
      "locked",
      `Run ${runningRun.id} is running and reads ${path}, so nothing was removed.`,
      "Wait for it to end, or stop it first.",
    );
  if (!dryRun) {
    store.deleteData({ runIds: runs.map(({ id }) => id), documentPaths, pageIds: pages.map(({ id }) => id) });
    store.eraseDeletedBytes();
  }
  return { files, runs: runs.map(toRunSummary) };
}
