import { isRedundant } from "../../src/evidence/duplicates.ts";
import { formatQuotation } from "../../src/evidence/verification/premises.ts";
import { sanitizeLabel } from "../../src/evidence/verification/sanitize-label.ts";
import { findUnsupportedVerbatim } from "../../src/evidence/verification/verbatim-match.ts";
import {
  type AcceptedClaim,
  type RejectedClaim,
  type VerificationScope,
  verifyClaim,
} from "../../src/evidence/verification/verify-claim.ts";
import { mergePatterns } from "../../src/language/registry.ts";
import type { Reply } from "../../src/model/types.ts";
import { createCitation } from "../../src/report/citation.ts";
import { parseDraft, type Statement } from "../../src/report/draft.ts";
import { CONNECTIVE, editDraft } from "../../src/report/edit.ts";
import { normalizeMarkers } from "../../src/report/markers.ts";
import type { Claim, Part } from "../../src/report/types.ts";
import { stripFootnotes } from "../../src/text/sanitize.ts";
import { isCompleteSentence } from "../../src/text/sentences.ts";
import { containsVerbatim, replaceVerbatim } from "../../src/text/verbatim.ts";
import type { Passage, Quote, Removal } from "../../src/types.ts";
import { parseSignal } from "./signals.ts";

const ANAPHORIC_OPENER = new RegExp(mergePatterns("anaphoricOpeners"), "i");
const SELF_REFERENCE = new RegExp(mergePatterns("selfReferences"), "u");

const MAX_QUOTATION_LENGTH = 320;

/** Excludes fragments, run-together page furniture and sentences that depend on their context. */
const standsAlone = (text: string): boolean =>
  text.length <= MAX_QUOTATION_LENGTH &&
  isCompleteSentence(stripFootnotes(text)) &&
  !/^\p{Ll}+ | [–|»] \p{Lu}/u.test(text) &&
  !ANAPHORIC_OPENER.test(text) &&
  !CONNECTIVE.test(text) &&
  !SELF_REFERENCE.test(text);

export interface VerifiedText {
  parts: Part[];
  removed: Removal[];
  /** The reply repeated a claim of an earlier section. */
  isCovered?: boolean;
  /** The heading that the writer proposed. */
  title?: string;
}

export interface VerificationOptions {
  /** The claims of earlier sections, which are not repeated. */
  previousClaims?: string[];
  /** False if a rejected sentence must not be replaced by a quotation. */
  mayQuote?: boolean;
  /** True if a pronoun can refer to the subject of the question. */
  followsQuestion?: boolean;
}

export const createClaim = (text: string, quotes: Quote[], cells?: string[]): Claim => ({
  text,
  cells,
  ...(containsVerbatim(text) && { hasVerbatim: true }),
  verdict: quotes.length > 0 ? "supported" : "uncited",
  citations: quotes.map(createCitation),
});

export const createQuotation = (quote: Quote): Claim => createClaim(formatQuotation(quote), [quote]);

/** The statements of `reply`. There are none if it declines with NO_EVIDENCE before citing anything. */
export function parseReply({ text, cutShort }: Pick<Reply, "text" | "cutShort">): Part<Statement>[] {
  const hasDeclined =
    parseSignal(text, ["NO_EVIDENCE"]) && !/\[\d/.test(normalizeMarkers(text).split(/NO.?.?EVIDENCE/i)[0] ?? "");
  return hasDeclined ? [] : parseDraft(text, cutShort);
}

export const resolveMarkers = ({ markers }: Statement, numberedPassages: Passage[][]): Passage[] =>
  markers.flatMap((number) => numberedPassages[number - 1] ?? []);

/** A table row becomes one line, in which each cell follows its lowercased column name. */
function formatStatement({ text, cells }: Statement, header: string[] = []): string {
  const labelCell = (cell: string, column: number): string =>
    `${replaceVerbatim(header[column] ?? "", () => "")
      .toLowerCase()
      .replace(/\d+/g, "")}: ${cell}`;
  return cells ? `${cells.map(labelCell).join("; ")}.` : text;
}

// `a + b` and `a - b` have the same terms, but are not duplicates.
export const isRepetition = (text: string, earlierTexts: string[]): boolean =>
  earlierTexts.some(
    (earlierText) => isRedundant(text, earlierText) && findUnsupportedVerbatim(text, earlierText).length === 0,
  );

/** Keeps each verified statement of `reply`. `numberedPassages` holds the passages behind each marker. */
export async function verifyReply(
  reply: Pick<Reply, "text" | "cutShort">,
  numberedPassages: Passage[][],
  scope: VerificationScope,
  { previousClaims = [], mayQuote = true, followsQuestion = false }: VerificationOptions = {},
): Promise<VerifiedText> {
  const draft = parseReply(reply);
  const results = new Map<Statement, AcceptedClaim | RejectedClaim>();
  for (const { header, lines } of draft)
    for (const statement of lines.flat()) {
      const claim = {
        text: formatStatement(statement, header),
        cells: statement.cells,
        cited: resolveMarkers(statement, numberedPassages),
      };
      results.set(statement, await verifyClaim(claim, scope));
    }
  const printedTexts = [...previousClaims];
  const replaced: Removal[] = [];
  let isCovered = false;
  const printOnce = (claim: Claim): Claim | undefined => {
    isCovered ||= isRepetition(claim.text, previousClaims);
    if (isRepetition(claim.text, printedTexts)) return undefined;
    printedTexts.push(claim.text);
    return claim;
  };
  let hasAntecedent = false;
  const filterStatement = (statement: Statement): Claim | Removal | undefined => {
    const { text, cells } = statement;
    const result = results.get(statement) ?? { quotes: [] };
    // A pronoun would take its subject from whichever sentence now precedes it.
    const isDangling = (claimText: string): boolean =>
      !followsQuestion &&
      !cells &&
      ((!hasAntecedent && ANAPHORIC_OPENER.test(claimText)) || SELF_REFERENCE.test(claimText));
    const claimText = "quotes" in result ? (result.shortenedText ?? text) : text;
    if ("quotes" in result && !isDangling(claimText)) {
      if (claimText !== text) replaced.push({ text, reason: "no passage was found to support its last clause" });
      return printOnce(createClaim(claimText, result.quotes, cells));
    }
    if ("quotes" in result) return { text, reason: "it does not say what it refers to" };
    const removal = { text, reason: result.reason };
    const { replacement } = result;
    const isQuotable = mayQuote && !cells && replacement && standsAlone(replacement.text);
    const quotation = isQuotable && printOnce(createQuotation(replacement));
    if (quotation) replaced.push(removal);
    return quotation || removal;
  };
  const { parts, removed } = editDraft(draft, (statement) => {
    const outcome = filterStatement(statement);
    hasAntecedent = outcome !== undefined && "verdict" in outcome;
    return outcome;
  });
  return {
    removed: [...removed, ...replaced],
    isCovered,
    parts: parts.map((part) => {
      const header = part.header?.map((cell) => sanitizeLabel(cell, scope));
      return header ? { ...part, header, ...(header.some(containsVerbatim) && { hasVerbatimHeader: true }) } : part;
    }),
  };
}
