import type { Visibility } from "../types.ts";

export interface ProviderDescriptor {
  visibility: Visibility;
  /** The environment variable for the base URL. */
  url: string;
  /** The environment variable for the API key, if the service accepts one. */
  key?: string;
  /** The variables that must be set. */
  required?: ("url" | "key")[];
}

/** Each entry is implemented by `createProvider` in src/search/providers/NAME.ts, which is imported on demand. */
const DESCRIPTORS = {
  tavily: { visibility: "public", url: "TAVILY_BASE_URL", key: "TAVILY_API_KEY" },
  searxng: { visibility: "public", url: "SEARXNG_URL", required: ["url"] },
  duckduckgo: { visibility: "public", url: "DUCKDUCKGO_BASE_URL" },
  perplexity: { visibility: "public", url: "PERPLEXITY_BASE_URL", key: "PERPLEXITY_API_KEY", required: ["key"] },
  wikipedia: { visibility: "public", url: "WIKIPEDIA_BASE_URL" },
  arxiv: { visibility: "public", url: "ARXIV_BASE_URL" },
  pubmed: { visibility: "public", url: "PUBMED_BASE_URL", key: "PUBMED_API_KEY" },
} satisfies Record<string, ProviderDescriptor>;

export type ProviderName = keyof typeof DESCRIPTORS;

export const SEARCH_PROVIDERS: Record<ProviderName, ProviderDescriptor> = DESCRIPTORS;
export const PROVIDER_NAMES = Object.keys(DESCRIPTORS) as ProviderName[];
export const DEFAULT_PROVIDER: ProviderName = "tavily";

/** The help text of `--search`. */
export const describeProviders = (): string =>
  PROVIDER_NAMES.map((name) => (name === DEFAULT_PROVIDER ? `${name} (the default)` : name)).join(", ");
