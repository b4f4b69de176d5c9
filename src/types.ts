import type { ErrorCode } from "./errors.ts";
import type { Reason } from "./reasons.ts";

/** Stored by index, so a new kind is appended. */
export const BLOCK_KINDS = ["paragraph", "listItem", "tableRow", "code"] as const;
export type BlockKind = (typeof BLOCK_KINDS)[number];

/** The position of a text within its file. Numbers start at 1. */
export interface Locator {
  pdfPage?: number;
  slide?: number;
  sheet?: string;
  /** The row of `sheet`. In a chunk it is the row of the first line, and each further line is the next row. */
  row?: number;
  /** The chapter's title, or its number if it has none. */
  chapter?: string;
  /** The text was recognized in an image, so it may contain errors. */
  isOcr?: boolean;
}

export interface HeadingPath {
  /** The nearest heading, or an empty string. */
  heading: string;
  /** The ancestors of `heading`, outermost first. */
  parentHeadings?: string[];
}

export interface Cell {
  header?: string;
  value: string;
}

/** A parser's unit of output. */
export interface Block extends HeadingPath, Locator {
  text: string;
  /** Defaults to "paragraph". Chunking assigns "code" to each fenced code block in `text`. */
  kind?: BlockKind;
  /** The non-empty cells of a table row. `createTableRow` sets them with the matching `text`. */
  cells?: Cell[];
}

/** The content of a passage: a few sentences of one block, or several short blocks separated by line breaks. */
export interface Chunk extends Locator {
  /** The whole heading path, or an empty string. */
  heading: string;
  text: string;
  /** The encoded kinds and cells of its blocks, read by `decodeStructure`. Absent if all are paragraphs. */
  structure?: string;
}

/** Text of a private source never reaches a public provider or a page request. */
export type Visibility = "public" | "private";

export interface Page {
  /** Why a part of the document was not read. */
  problem?: Reason;
  /** Defaults to "private" for a `file:` URL and to "public" otherwise. */
  visibility?: Visibility;
  url: string;
  title: string;
  date?: string;
  blocks: Chunk[];
}

export interface Source {
  id: number;
  visibility: Visibility;
  url: string;
  title: string;
  date?: string;
}

export interface Passage extends Chunk {
  id: number;
  position: number;
  source: Source;
}

/**
 * The text from which a run may write queries, from the narrowest scope to the widest: public pages if it has a
 * public provider, the pages of its custom sources if all are private, and its documents if it has no provider.
 */
export const QUERY_SCOPES = ["public", "sources", "documents"] as const;
export type QueryScope = (typeof QUERY_SCOPES)[number];

declare const querySafe: unique symbol;

/** A passage within the run's `QueryScope`. Functions that write queries or choose URLs accept no other. */
export type QuerySafePassage = Passage & { readonly [querySafe]: true };

export interface PlanSection {
  heading: string;
  queries: string[];
}

export interface Clarification {
  question: string;
  options: string[];
  /** Present when the pause is a review of this plan. */
  plan?: PlanSection[];
}

export interface Exchange {
  question: string;
  answer: string;
}

/** `uncited` is a sentence that states no fact. */
export type Verdict = "supported" | "weak" | "uncited";

export interface Removal {
  text: string;
  reason: string;
}

export interface Usage {
  modelCalls: number;
  promptTokens: number;
  outputTokens: number;
  searches: number;
  seconds: number;
}

export type RunStatus = "completed" | "paused" | "no_evidence" | "failed" | "running" | "interrupted";

export interface RunSummary {
  id: string;
  question: string;
  status: RunStatus;
  createdAt: string;
}

export interface FindingCitation {
  source: number;
  quote: string;
  /** The page, slide, sheet and row, or chapter, in the report's language, and "OCR" for recognized text. */
  locator?: string;
}

export interface Findings {
  markdown: string;
  summary: string;
  sources: { number: number; title: string; url: string }[];
  claims: { text: string; verdict: Verdict; note?: string; citations: FindingCitation[] }[];
  removed: Removal[];
  gaps: string[];
}

export interface RunResult extends Findings {
  id: string;
  question: string;
  status: RunStatus;
  clarification?: Clarification;
  error?: { code: ErrorCode; message: string };
  usage: Usage;
  folder: string;
}

export interface Answer extends Findings {
  question: string;
  status: "completed" | "no_evidence";
  usage: Usage;
}

export interface Step {
  kind: "model" | "search" | "read" | "notice";
  label: string;
  startedAt: number;
  ms: number;
  promptTokens: number;
  cachedTokens: number;
  outputTokens: number;
  firstTokenMs: number;
}

export interface Diagnosis {
  name: string;
  state: "ok" | "warning" | "failed";
  detail: string;
}

export type TextPair = [first: string, second: string];

/** Selects the variant of the reranker and the entailment model. */
export type LanguageGroup = "english" | "multilingual";

/** Scores text pairs with a local model. Returns `undefined` if that model is unavailable. */
export type PairScorer = (pairs: TextPair[], group: LanguageGroup) => Promise<number[] | undefined>;

export interface Quote {
  passage: Passage;
  /** An exact substring of the passage. */
  text: string;
}
