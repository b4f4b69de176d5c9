import type { Reason } from "../../reasons.ts";
import type { Block } from "../../types.ts";

export interface ParsedDocument {
  title?: string;
  date?: string;
  /** A generator avoids holding every block of a large file in memory. */
  blocks: Iterable<Block>;
  /** Why a part of the document was not read. */
  problem?: Reason;
}

export interface ParserContext {
  url: string;
  /** A local file is read whole. A web page is reduced to its main content. */
  isFile?: boolean;
}

/** Throws an `ExtractionError` for a known cause. Any other error is reported as a damaged file. */
export type Parser = (
  bytes: Uint8Array,
  contentType: string,
  context?: ParserContext,
) => ParsedDocument | Promise<ParsedDocument>;
