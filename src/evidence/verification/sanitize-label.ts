import { toSingleLine } from "../../text/sanitize.ts";
import { countSharedTerms, extractTerms, stemWord } from "../../text/terms.ts";
import { VerbatimMask } from "../../text/verbatim.ts";
import type { Passage } from "../../types.ts";
import { extractProperNames } from "../names.ts";
import { listViolations } from "./exact-rules.ts";
import { findUnsupportedVerbatim } from "./verbatim-match.ts";

/** Removes from a heading or column name the code, formulas, figures, names and URLs that the evidence lacks. */
export function sanitizeLabel(label: string, { pool, question }: { pool: Passage[]; question: string }): string {
  const text = pool.map((passage) => `${passage.source.title} ${passage.text}`).join("\n");
  const context = { text, question, quotedText: "", urls: [], isTranslated: false, capitalsMarkNames: false };
  const mask = new VerbatimMask();
  const maskedLabel = mask.maskText(label);
  const knownTerms = new Set(extractTerms(`${text} ${question}`));
  // In Title Case, a capital letter does not identify a name.
  const isSentenceCase = /(^| )(by|\p{Ll}{5,})\b/u.test(maskedLabel);
  const prose = (isSentenceCase ? extractProperNames(maskedLabel) : [])
    .filter(
      ({ words, isSentenceStart }) =>
        !isSentenceStart && words.length > 1 && countSharedTerms(words.map(stemWord), knownTerms) === 0,
    )
    .reduce((rest, name) => rest.replace(name.text, "…"), maskedLabel)
    .replace(/\S*(\d|\.\w)\S*/g, (word) => (listViolations(word, context).length > 0 ? "" : word));
  return toSingleLine(
    mask.restoreText(prose, ({ raw }) => (findUnsupportedVerbatim(raw, text).length > 0 ? "…" : raw)),
  );
}
