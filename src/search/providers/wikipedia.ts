import { getSetting } from "../../config/environment.ts";
import { extractKeywords } from "../../text/terms.ts";
import { SearchError } from "../errors.ts";
import { requestJson, USER_AGENT } from "../http.ts";
import type { ProviderFactory } from "../provider-factory.ts";

interface SearchResponse {
  error?: { code: string; info: string };
  query?: {
    pages: { index: number; title: string; fullurl: string; extract?: string; revisions?: { timestamp: string }[] }[];
  };
}

const MAX_ARTICLES = 4;

/** Wikimedia allows 200 requests a minute with the operator's contact, and 10 without. */
export const createProvider: ProviderFactory = ({ dispatcher, baseUrl, language, env }) => {
  const contact = getSetting(env, "DOSSIER_CONTACT")?.replace(/[^\x20-\x7e]/g, "");
  const edition = /^[a-z]{2}$/.test(language) ? language : "en";
  const apiUrl = `${baseUrl ?? `https://${edition}.wikipedia.org`}/w/api.php`;
  return {
    intervalMs: contact ? 300 : 6000,
    async search(query, { signal }) {
      const { error, query: searchResult } = await requestJson<SearchResponse>(apiUrl, {
        dispatcher,
        signal,
        headers: { "user-agent": contact ? `${USER_AGENT} (${contact})` : USER_AGENT },
        query: {
          action: "query",
          format: "json",
          formatversion: "2",
          generator: "search",
          // Quotes, minus signs and prefixes such as "insource:" are operators.
          gsrsearch: /[\p{sc=Han}\p{sc=Hangul}]/u.test(query)
            ? query.replace(/[^\p{L}\p{N}]+/gu, " ")
            : extractKeywords(query).join(" "),
          gsrlimit: String(MAX_ARTICLES),
          prop: "extracts|info|revisions",
          exintro: "1",
          explaintext: "1",
          inprop: "url",
          rvprop: "timestamp",
        },
      });
      if (error)
        throw new SearchError(/ratelimited|maxlag|busy/.test(error.code) ? "transient" : "refused", error.info);
      return (searchResult?.pages ?? [])
        .sort((a, b) => a.index - b.index)
        .map(({ fullurl, title, extract, revisions }) => ({
          url: fullurl,
          title,
          snippet: extract,
          date: revisions?.[0]?.timestamp,
        }));
    },
  };
};
