import { computeHash } from "./data.ts";

// These patterns are independent of the verifier's parser, so that mutations include values that it misses.
const MONTHS = "January February March April June July August September October November December".split(" ");
const VALUE_PATTERNS = {
  figure: /(?<![\w.,])\d+(?:[.,]\d+)*(?![\w])/g,
  date: new RegExp(`\\b(?:${MONTHS.join("|")})\\b`, "g"),
  name: new RegExp(`(?<=[a-z,] )(?!${MONTHS.join("|")})[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*`, "g"),
};
const REPLACEMENT_NAMES = ["Halvorsen", "Quintero", "Brackenridge", "Okonkwo", "Lindqvist", "Marchetti"];

export type ValueKind = keyof typeof VALUE_PATTERNS;
export const VALUE_KINDS = Object.keys(VALUE_PATTERNS) as ValueKind[];

const pickItem = <Item>(items: Item[], seed: string): Item | undefined =>
  items[computeHash(seed) % (items.length || 1)];
const isYear = (value: string): boolean => /^(1\d|20)\d\d$/.test(value);

function replaceOneValue(
  claim: string,
  kind: ValueKind,
  listReplacements: (value: string) => string[],
): string | undefined {
  const match = pickItem([...claim.matchAll(VALUE_PATTERNS[kind])], claim);
  const replacement = match && pickItem(listReplacements(match[0]), kind + claim);
  return match && replacement && claim.slice(0, match.index) + replacement + claim.slice(match.index + match[0].length);
}

/** Replaces one value in `claim` with a value absent from `evidence`. */
export function replaceWithNewValue(claim: string, evidence: string, kind: ValueKind): string | undefined {
  const listMutatedFigures = (value: string): string[] =>
    isYear(value)
      ? [3, -4, 7, -11].map((yearOffset) => String(Number(value) + yearOffset))
      : [2, 3, 7].map((multiplier) => value.replace(/^\d+/, (digits) => String(Number(digits) * multiplier + 1)));
  const listCandidates = { figure: listMutatedFigures, date: () => MONTHS, name: () => REPLACEMENT_NAMES }[kind];
  return replaceOneValue(claim, kind, (value) =>
    listCandidates(value).filter(
      (candidateValue) => !new RegExp(`\\b${candidateValue}\\b`).test(`${evidence} ${claim}`),
    ),
  );
}

/** Replaces one value in `claim` with another value of the same `kind` from `evidence`. */
export function replaceWithSwappedValue(claim: string, evidence: string, kind: ValueKind): string | undefined {
  const evidenceValues = [...new Set(evidence.replace(/\[\d+\]/g, "").match(VALUE_PATTERNS[kind]))];
  const isAbsentFromClaim = (candidateValue: string): boolean =>
    candidateValue.split(" ").every((word) => !claim.toLowerCase().includes(word.toLowerCase()));
  return replaceOneValue(claim, kind, (value) =>
    evidenceValues.filter(
      (candidateValue) => isAbsentFromClaim(candidateValue) && isYear(candidateValue) === isYear(value),
    ),
  );
}

export function negateClaim(claim: string): string | undefined {
  const negatedClaim = / not /.test(claim)
    ? claim.replace(" not ", " ")
    : claim.replace(/\b(is|are|was|were|can|will|should|has been|have been) /, "$1 not ");
  return negatedClaim === claim ? undefined : negatedClaim;
}
