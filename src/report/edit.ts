import { mergePatterns } from "../language/registry.ts";
import { capitalizeFirst } from "../text/sanitize.ts";
import type { Removal } from "../types.ts";
import { getBlock } from "./blocks.ts";
import type { Claim, Part } from "./types.ts";

/** Returns a `Claim` to retain `statement`, a `Removal` to report its removal, or undefined to drop it silently. */
export type StatementFilter<Sentence> = (statement: Sentence, header?: string[]) => Claim | Removal | undefined;

export const CONNECTIVE = new RegExp(`^${mergePatterns("connectives")}`, "i");

const hasFact = (claims: Claim[]): boolean => claims.some(({ verdict }) => verdict !== "uncited");
const endsWithColon = ({ text }: Claim): boolean => /[:：]$/.test(text);

const MAX_SHORT_PARAGRAPH_CLAIMS = 2;
const MAX_JOIN_TARGET_CLAIMS = 5;

/** Merges short paragraphs, because small models often write one sentence per paragraph. */
function joinShortParagraphs(parts: Part[]): Part[] {
  const joinedParts: Part[] = [];
  for (const part of parts) {
    const lastPart = joinedParts.at(-1);
    const [previousClaims = [], claims = []] = [lastPart?.lines[0], part.lines[0]];
    const isProse = lastPart?.kind === "paragraph" && part.kind === "paragraph";
    if (isProse && claims.length <= MAX_SHORT_PARAGRAPH_CLAIMS && previousClaims.length < MAX_JOIN_TARGET_CLAIMS)
      joinedParts[joinedParts.length - 1] = { ...lastPart, lines: [[...previousClaims, ...claims]] };
    else joinedParts.push(part);
  }
  return joinedParts;
}

/** Applies `filterStatement` to `draft`, and removes connectives and introductions that refer to removed text. */
export function editDraft<Sentence>(
  draft: Part<Sentence>[],
  filterStatement: StatementFilter<Sentence>,
): { parts: Part[]; removed: Removal[] } {
  const removed = new Map<string, Removal>();
  let isPreviousRemoved = true;
  const filteredParts = draft.map((part): Part => {
    const lines = part.lines.map((line) =>
      line.flatMap((statement) => {
        const outcome = filterStatement(statement, part.header);
        const followsRemoval = isPreviousRemoved;
        isPreviousRemoved = !outcome || "reason" in outcome;
        if (outcome && "reason" in outcome) removed.set(outcome.text, outcome);
        if (!outcome || "reason" in outcome) return [];
        return followsRemoval && CONNECTIVE.test(outcome.text)
          ? { ...outcome, text: capitalizeFirst(outcome.text.replace(CONNECTIVE, "")) }
          : outcome;
      }),
    );
    return { ...part, lines: lines.filter((line) => (part.kind === "paragraph" ? line.length > 0 : hasFact(line))) };
  });
  const parts = filteredParts.flatMap((part, partIndex) => {
    const [line = []] = part.lines;
    if (part.kind !== "paragraph") return part.lines.length > 0 ? [part] : [];
    const nextPart = filteredParts[partIndex + 1];
    if (nextPart && nextPart.kind !== "paragraph" && nextPart.lines.length > 0) return line.length > 0 ? [part] : [];
    const getSuccessor = (index: number): Claim | undefined => line[index + 1] ?? nextPart?.lines[0]?.[0];
    const retainedClaims = line.filter((claim, index) => !endsWithColon(claim) || getBlock(getSuccessor(index)));
    return hasFact(retainedClaims) || (retainedClaims.length > 0 && getBlock(nextPart?.lines[0]?.[0]))
      ? [{ ...part, lines: [retainedClaims] }]
      : [];
  });
  return { parts: joinShortParagraphs(parts), removed: [...removed.values()] };
}
