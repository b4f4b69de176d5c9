import { type Comparison, createTableHeader, parseComparison } from "../../agents/shared/comparison.ts";
import { createClaim } from "../../agents/shared/verify-reply.ts";
import type { Part, Section } from "../../src/report/types.ts";
import { capitalizeFirst } from "../../src/text/sanitize.ts";
import type { Passage, Quote } from "../../src/types.ts";
import type { Finding, RunState } from "../state.ts";

const EMPTY_CELL = "—";

const resolveQuotes = ({ answer }: Finding, passages: Passage[]): Quote[] =>
  (answer?.spans ?? []).flatMap(({ passageId, start, length }) => {
    const passage = passages.find(({ id }) => id === passageId);
    return passage ? { passage, text: passage.text.slice(start, start + length) } : [];
  });

/** `findings` has one entry per cell, row by row. A row without any answer is omitted. */
function createTable(comparison: Comparison, findings: Finding[], passages: Passage[]): Part {
  const columnCount = comparison.items.length;
  const lines = comparison.attributes.flatMap((attribute, row) => {
    const rowFindings = findings.slice(row * columnCount, (row + 1) * columnCount);
    const cells = [
      capitalizeFirst(attribute),
      ...rowFindings.map(({ answer }) => answer?.value ?? answer?.text ?? EMPTY_CELL),
    ];
    const quotes = rowFindings.flatMap((finding) => resolveQuotes(finding, passages));
    return quotes.length > 0 ? [[createClaim(cells.join(" | "), quotes, cells)]] : [];
  });
  return { kind: "table", header: createTableHeader(comparison), lines };
}

/** The findings are already verified, so printing them needs no model call. */
export function printFindings(
  { question, findings }: RunState,
  passages: Passage[],
): Pick<Section, "parts" | "unansweredParts"> {
  const claims = findings.flatMap((finding) =>
    finding.answer ? createClaim(finding.answer.text, resolveQuotes(finding, passages)) : [],
  );
  if (claims.length === 0) return { parts: [] };
  const comparison = parseComparison(question);
  return {
    parts: [comparison ? createTable(comparison, findings, passages) : { kind: "paragraph", lines: [claims] }],
    unansweredParts: findings.flatMap((finding) => (finding.answer ? [] : finding.question)),
  };
}
