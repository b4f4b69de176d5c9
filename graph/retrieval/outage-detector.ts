import { DossierError } from "../../src/errors.ts";
import { formatReason } from "../../src/reasons.ts";
import type { PageRecord, SavedHit, SearchRepository } from "../../src/store/searches.ts";
import { getPageKey, isWebUrl } from "../../src/text/url.ts";

function hasNetworkError({ note, dropped }: PageRecord): boolean {
  const code = (note ?? dropped)?.code;
  return code === "connection_failed" || code === "download_timeout";
}

const collectHosts = (pages: { url: string }[]): Set<string> => new Set(pages.map(({ url }) => new URL(url).host));

/** Distinguishes a network outage, which stops a run resumably, from an unreachable site, which does not. */
export class OutageDetector {
  /** URLs that failed with a network error before this execution of the run. */
  private readonly retryUrls: readonly string[];
  private readonly searches: SearchRepository;
  private readonly checkedKeys = new Set<string>();

  constructor(searches: SearchRepository) {
    this.searches = searches;
    this.retryUrls = searches.listPageRecords().flatMap((record) => (hasNetworkError(record) ? record.url : []));
  }

  listRetryUrls(): string[] {
    return [...this.retryUrls];
  }

  private isOutage(failures: PageRecord[]): boolean {
    // A retry leaves a second record for the snippet, so each URL's current record is looked up by key.
    const loadedPages = this.searches.listPageRecords().filter(({ url }) => {
      const current = this.searches.getPageRecord(getPageKey(url));
      return isWebUrl(url) && current?.pageId && !current.note;
    });
    const failedHosts = collectHosts(failures);
    // Without this case, a permanently unreachable site would block every resume.
    if (failures.every(({ url }) => this.retryUrls.includes(url)))
      return failedHosts.size > 1 && loadedPages.length === 0;
    if (failedHosts.size > 1 || loadedPages.length === 0) return true;
    return failures.length > 1 && collectHosts(loadedPages).isSubsetOf(failedHosts);
  }

  /** Throws if an outage failed every new page in `hits`. A page in `earlierHits` may have loaded before it began. */
  checkPages(hits: SavedHit[], earlierHits: Pick<SavedHit, "url">[]): void {
    const earlierKeys = new Set(earlierHits.map(({ url }) => getPageKey(url)));
    const newKeys = new Set(hits.flatMap(({ url, dropped }) => (dropped ? [] : getPageKey(url)))).difference(
      this.checkedKeys,
    );
    const records = [...newKeys].flatMap((key) => this.searches.getPageRecord(key) ?? []);
    for (const key of newKeys) this.checkedKeys.add(key);
    const failures = records.filter(hasNetworkError);
    const hasNewResponse = records.some(
      (record) => !hasNetworkError(record) && !earlierKeys.has(getPageKey(record.url)),
    );
    const firstReason = failures[0]?.note ?? failures[0]?.dropped;
    if (!firstReason || hasNewResponse || !this.isOutage(failures)) return;
    throw new DossierError(
      "search_failed",
      `Every page request to ${[...collectHosts(failures)].join(", ")} failed: ${formatReason(firstReason)}.`,
      "Check the network connection, then resume the run.",
    );
  }
}
