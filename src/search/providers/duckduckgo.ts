import { setTimeout as sleep } from "node:timers/promises";
import { parseHTML } from "linkedom";
import type { Dispatcher } from "undici";
import { SearchError } from "../errors.ts";
import { addSiteOperators, getTimeRange, requestText, stripSearchCommands } from "../http.ts";
import { interleaveLists } from "../interleave.ts";
import type { ProviderFactory } from "../provider-factory.ts";
import type { Hit } from "../types.ts";

function resolveRedirectUrl(href: string): string {
  const url = new URL(href, "https://duckduckgo.com");
  return url.searchParams.get("uddg") ?? url.href;
}

const MAX_QUERY_CHARS = 499;
const REQUEST_INTERVAL_MS = 1500;

/** `fetch` always sends `sec-fetch-mode: cors`, so the headers of a form submission are set in the dispatcher. */
const setFormHeaders: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) => {
  const headers = {
    ...(options.headers as Record<string, string>),
    "sec-fetch-dest": "document",
    "sec-fetch-mode": "navigate",
    "sec-fetch-site": "same-origin",
  };
  return dispatch({ ...options, headers }, handler);
};

/** Distributes `sites` over as many queries as MAX_QUERY_CHARS requires. */
function buildQueries(terms: string, sites: string[]): string[] {
  const query = addSiteOperators(terms, sites);
  if (query.length <= MAX_QUERY_CHARS || sites.length <= 1) return [query];
  const middleIndex = Math.ceil(sites.length / 2);
  return [sites.slice(0, middleIndex), sites.slice(middleIndex)].flatMap((half) => buildQueries(terms, half));
}

function parseHits(html: string): Hit[] {
  const { document } = parseHTML(html);
  // A bot challenge has status 200 or 202, like an empty result.
  if (
    document.querySelector("#challenge-form, [class*=anomaly-modal]") ||
    !document.querySelector("#links, .no-results, .result")
  ) {
    throw new SearchError("refused", "it has blocked this address as a robot, which lasts tens of minutes");
  }
  return [...document.querySelectorAll(".web-result:not(.result--ad)")].flatMap((row) => {
    const link = row.querySelector("a.result__a, h2 a");
    const url = resolveRedirectUrl(link?.getAttribute("href") ?? "/y.js");
    if (url.includes("duckduckgo.com/y.js")) return [];
    return { url, title: link?.textContent ?? "", snippet: row.querySelector(".result__snippet")?.textContent ?? "" };
  });
}

export const createProvider: ProviderFactory = ({ dispatcher, baseUrl = "https://html.duckduckgo.com" }) => ({
  intervalMs: REQUEST_INTERVAL_MS,
  async search(query, { signal, site, since }) {
    const hitLists: Hit[][] = [];
    for (const q of buildQueries(stripSearchCommands(query), site)) {
      if (hitLists.length > 0) await sleep(REQUEST_INTERVAL_MS, undefined, { signal });
      const html = await requestText(`${baseUrl}/html/`, {
        dispatcher: dispatcher.compose(setFormHeaders),
        signal,
        body: new URLSearchParams({ q, b: "", kl: "wt-wt", df: getTimeRange(since)?.[0] ?? "" }),
        headers: { referer: `${baseUrl}/` },
      });
      hitLists.push(parseHits(html));
    }
    return interleaveLists(hitLists);
  },
});
