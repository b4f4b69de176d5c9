import type { Locator, Removal, Source, Verdict } from "../types.ts";

export interface Citation extends Locator {
  passageId: number;
  source: Source;
  heading: string;
  quote: string;
  /** The last quoted row, if it differs from `row`, which is the first. */
  lastRow?: number;
  /** The first quoted cell value, if `quote` starts in a table row. */
  cellText?: string;
}

/** A sentence, or a table row. Its text is plain: every format escapes it. */
export interface Claim {
  /** Assigned when the report is saved. */
  id?: string;
  text: string;
  cells?: string[];
  /** Code and formulas in `text` and `cells` keep their delimiters, and are rendered instead of escaped. */
  hasVerbatim?: boolean;
  verdict: Verdict;
  note?: string;
  citations: Citation[];
}

/** `lines` has one entry for a paragraph, one per item for a list, and one per row for a table. */
export interface Part<Statement = Claim> {
  kind: "paragraph" | "bullets" | "numbers" | "table";
  header?: string[];
  /** As `Claim.hasVerbatim`, for `header`. */
  hasVerbatimHeader?: boolean;
  lines: Statement[][];
}

/** A section without parts is a gap, unless an earlier section states its claims (`isCovered`). */
export interface Section {
  isCovered?: boolean;
  /** The parts of the question that the section does not answer. */
  unansweredParts?: string[];
  heading: string;
  parts: Part[];
  removed: Removal[];
  disagreements: [Claim, Claim][];
}

export interface Gap {
  kind: "unanswered" | "searchFailed" | "unread" | "tried";
  subject: string;
  reason?: string;
}

/** Stored as JSON, so a change to these types needs an upgrader in src/store/report-upgrade.ts. */
export interface Report {
  title: string;
  language?: string;
  answer: Part[];
  sections: Pick<Section, "heading" | "parts">[];
  disagreements: [Claim, Claim][];
  gaps: Gap[];
  removed: Removal[];
  pagesRead: number;
  /** Set in reports of formats 1 and 2, whose claims were verified by word overlap and can be `weak`. */
  usesOverlapCheck?: boolean;
}
