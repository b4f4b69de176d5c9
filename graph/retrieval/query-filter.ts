import type { SearchRepository } from "../../src/store/searches.ts";
import { getPageKey, isLocalFile } from "../../src/text/url.ts";
import type { Passage, QuerySafePassage, QueryScope, Source } from "../../src/types.ts";

/** Selects the text that may reach a query or a page request. It is the only producer of `QuerySafePassage`. */
export class QueryFilter {
  private readonly scope: QueryScope;
  private readonly searches: SearchRepository;

  constructor(scope: QueryScope, searches: SearchRepository) {
    this.scope = scope;
    this.searches = searches;
  }

  hasPublicScope(): boolean {
    return this.scope === "public";
  }

  /** Returns the keys of the pages that only a private source returned. */
  private listPrivatePageKeys(): Set<string> {
    const { private: privateHits = [], public: publicHits = [] } = Object.groupBy(
      this.searches.listHits(),
      ({ visibility }) => visibility,
    );
    const collectKeys = (hits: { url: string }[]): Set<string> => new Set(hits.map(({ url }) => getPageKey(url)));
    return collectKeys(privateHits).difference(collectKeys(publicHits));
  }

  private createSourcePredicate(): (source: Source) => boolean {
    if (this.scope === "documents") return () => true;
    // A custom source may forward its queries to another host, so it never receives document text.
    if (this.scope === "sources") return ({ url }) => !isLocalFile(url);
    // A page is stored as public when its URL is in the question, even if a private source also returns it.
    const privatePageKeys = this.listPrivatePageKeys();
    return ({ url, visibility }) => visibility === "public" && !privatePageKeys.has(getPageKey(url));
  }

  filterPassages(passages: Passage[]): QuerySafePassage[] {
    const isSafe = this.createSourcePredicate();
    return passages.filter((passage): passage is QuerySafePassage => isSafe(passage.source));
  }

  /** Must precede ranking: a private passage raises the rank of the public pages that it names. */
  filterCandidates<Item extends { passage: Passage }>(items: Item[]): (Item & { passage: QuerySafePassage })[] {
    const isSafe = this.createSourcePredicate();
    return items.filter((item): item is Item & { passage: QuerySafePassage } => isSafe(item.passage.source));
  }

  filterHits<Item extends Pick<Source, "visibility">>(hits: Item[]): Item[] {
    return this.scope === "public" ? hits.filter(({ visibility }) => visibility === "public") : hits;
  }
}
