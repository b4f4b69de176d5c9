import type { Reason } from "../reasons.ts";
import { isOnSite } from "../text/url.ts";
import type { SearchRequest } from "./types.ts";

export type SearchFilters = Pick<SearchRequest, "site" | "block" | "since">;

/** Returns the reason why the filters exclude the page, if they do. `since` never excludes a page without a `date`. */
export function findExclusionReason(
  { url, date }: { url: string; date?: string },
  { site, block, since }: SearchFilters,
): Reason | undefined {
  if (block.some((domain) => isOnSite(url, domain))) return { code: "blocked_domain" };
  if (site.length > 0 && !site.some((domain) => isOnSite(url, domain))) return { code: "outside_site" };
  return since && date && date < since.slice(0, date.length) ? { code: "too_old" } : undefined;
}
