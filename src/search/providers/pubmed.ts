import { setTimeout as sleep } from "node:timers/promises";
import { DOMParser } from "linkedom";
import { getSuperscriptPrefix } from "../../text/superscript.ts";
import { extractKeywords } from "../../text/terms.ts";
import { SearchError } from "../errors.ts";
import { requestJson, requestText } from "../http.ts";
import type { ProviderFactory } from "../provider-factory.ts";
import type { Hit } from "../types.ts";

interface SearchResponse {
  error?: string;
  esearchresult?: { idlist?: string[]; ERROR?: string };
}

/** The rate limit is three requests per second, and a search sends two. */
const REQUEST_INTERVAL_MS = 350;

function extractText(node: Node | null): string {
  if (!node?.hasChildNodes()) return node?.textContent ?? "";
  return [...node.childNodes].reduce((text, child) => {
    const childText = extractText(child);
    return text + (child.nodeName === "sup" ? getSuperscriptPrefix(text, childText) : "") + childText;
  }, "");
}

/** `article` is a PubmedArticle or a PubmedBookArticle element. */
function parseArticle(article: Element): Hit {
  const readField = (path: string): string => extractText(article.querySelector(path)).trim();
  // In a book record, PubDate is the date of the whole book.
  const dateTag = readField("ContributionDate") ? "ContributionDate" : "PubDate";
  const month = new Date(`${readField(`${dateTag} Month`)} 15, 2000`).getMonth() + 1;
  const year = readField(`${dateTag} Year`) || readField("PubDate MedlineDate").slice(0, 4);
  const title = readField("ArticleTitle") || readField("BookTitle");
  return {
    url: `https://pubmed.ncbi.nlm.nih.gov/${readField("PMID")}/`,
    title,
    text: [...article.querySelectorAll("AbstractText")].map(extractText).join("\n\n") || title,
    date: readField(`${dateTag} Month`) && month ? `${year}-${String(month).padStart(2, "0")}` : year,
  };
}

export const createProvider: ProviderFactory = ({
  dispatcher,
  apiKey,
  baseUrl = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils",
}) => ({
  intervalMs: REQUEST_INTERVAL_MS * 2,
  async search(query, { limit, signal, since }) {
    const commonParams = { db: "pubmed", tool: "dossier", api_key: apiKey };
    const dateParams = since ? { datetype: "pdat", mindate: since.replaceAll("-", "/"), maxdate: "3000" } : {};
    const { error, esearchresult: searchResult } = await requestJson<SearchResponse>(`${baseUrl}/esearch.fcgi`, {
      dispatcher,
      signal,
      query: {
        ...commonParams,
        ...dateParams,
        term: extractKeywords(query).join(" ").toLowerCase(),
        sort: "relevance",
        retmode: "json",
        retmax: String(limit),
      },
    });
    if (!searchResult?.idlist)
      throw new SearchError("transient", error ?? searchResult?.ERROR ?? "its answer holds no list of results");
    const ids = searchResult.idlist;
    if (ids.length === 0) return [];
    await sleep(REQUEST_INTERVAL_MS, undefined, { signal });
    const xml = await requestText(`${baseUrl}/efetch.fcgi`, {
      dispatcher,
      signal,
      query: { ...commonParams, id: ids.join(","), retmode: "xml" },
    });
    const articles = new DOMParser()
      .parseFromString(xml, "text/xml")
      .querySelectorAll("PubmedArticle, PubmedBookArticle");
    const getRank = ({ url }: Hit): number => ids.findIndex((id) => url.endsWith(`/${id}/`));
    return [...articles]
      .map((article) => parseArticle(article as unknown as Element))
      .sort((a, b) => getRank(a) - getRank(b));
  },
});
