import type { Visibility } from "../types.ts";

export interface Hit {
  url: string;
  title: string;
  snippet?: string;
  /** The full text. If omitted, `url` is fetched. */
  text?: string;
  /** The format of `text`. The default, "text", is read verbatim; "markdown" is parsed and its markup removed. */
  format?: "text" | "markdown";
  date?: string;
}

export interface SearchRequest {
  limit: number;
  /** Aborted when the run is interrupted or the search times out. */
  signal: AbortSignal;
  site: string[];
  block: string[];
  /** YYYY-MM-DD */
  since?: string;
}

/** A search backend. `search` returns an empty array if nothing matches, and throws if the request fails. */
export interface SearchProvider {
  name: string;
  /** A custom source is private unless it declares "public". */
  visibility?: Visibility;
  /** The minimum interval between two searches. */
  intervalMs?: number;
  search(query: string, request: SearchRequest): Promise<Hit[]>;
}
