import type { ReportLength } from "../config/budgets.ts";
import { countWords } from "../text/terms.ts";
import { editDraft } from "./edit.ts";
import { listClaims } from "./render/layout.ts";
import type { Claim, Part, Report } from "./types.ts";

type Body = Pick<Report, "answer" | "sections">;

export const countPartWords = (parts: Part[]): number =>
  countWords([...parts.flatMap(({ header = [] }) => header), ...listClaims(parts).map(({ text }) => text)].join(" "));

/** Counts the answer and the sections with their headings. The title and the appended lists are excluded. */
export const countBodyWords = ({ answer, sections }: Body): number =>
  sections.reduce(
    (sum, { heading, parts }) => sum + countWords(heading) + countPartWords(parts),
    countPartWords(answer),
  );

function filterBody({ answer, sections }: Body, retained: Set<Claim>): Body {
  const filterParts = (parts: Part[]): Part[] =>
    editDraft(parts, (claim) => (retained.has(claim) ? claim : undefined)).parts;
  return {
    answer: filterParts(answer),
    sections: sections
      .map(({ heading, parts }) => ({ heading, parts: filterParts(parts) }))
      .filter(({ parts }) => parts.length > 0),
  };
}

/**
 * Removes whole sentences until `body` has at most `maxWords` words. The answer has priority, and sections are
 * shortened evenly from their ends. If no cited sentence of the answer fits, its shortest one is returned.
 */
export function limitBodyLength(body: Body, { minWords, maxWords }: ReportLength): Body {
  if (countBodyWords(body) <= maxWords) return body;
  const answerClaims = listClaims(body.answer);
  const queue = [answerClaims, ...body.sections.map(({ parts }) => listClaims(parts))]
    .flatMap((claims, sectionIndex) =>
      claims.map((claim, index) => ({ claim, sectionIndex, rank: sectionIndex ? index : -1 })),
    )
    .sort((a, b) => a.rank - b.rank);
  const [retained, closedSections] = [new Set<Claim>(), new Set<number>()];
  let wordCount = 0;
  for (const { claim, sectionIndex } of queue) {
    if (closedSections.has(sectionIndex)) continue;
    const nextCount = countBodyWords(filterBody(body, retained.add(claim)));
    if (nextCount <= maxWords) {
      wordCount = nextCount;
      continue;
    }
    retained.delete(claim);
    // A later sentence may depend on the omitted one, so it is used only to reach `minWords`.
    if (wordCount >= Math.max(1, minWords)) closedSections.add(sectionIndex);
  }
  const limited = filterBody(body, retained);
  if (limited.answer.length > 0) return limited;
  const shortest = answerClaims
    .filter(({ verdict }) => verdict !== "uncited")
    .sort((a, b) => countWords(a.text) - countWords(b.text));
  return filterBody(body, new Set(shortest.slice(0, 1)));
}
