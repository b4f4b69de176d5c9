const OPERAND = String.raw`(?:"[^"]*"|[^\s()]+)`;
const PREFIX = String.raw`(?<=^|[\s("])[-+]?`;
const FILTER = String.raw`(?:(?:site|filetype|ext|(?:all)?inurl|related|cache):${OPERAND}|site:\s[\w-]*(?:\.[a-z][\w-]*)+\S*|filetype:\s\w+|(?:before|after):\d[\d/-]*)`;

/** A filter operator, with the Boolean operator that joins it to the preceding term. */
const FILTER_OPERATOR = new RegExp(String.raw`(?:\b(?:OR|AND|NOT)\s+)?${PREFIX}${FILTER}`, "gi");
const FIELD_OPERATOR = new RegExp(`${PREFIX}(?:all)?in(?:title|text|anchor|body):\\s?(${OPERAND})?`, "gi");

/**
 * Removes search-engine operators. Most providers match them as literal terms, and a model often invents the operand.
 * The operand of `intitle:` and `intext:` remains as a search term.
 */
export function removeOperators(query: string): string {
  const remainder = query
    .replace(FIELD_OPERATOR, (match, operand = "") => (match.startsWith("-") ? "" : operand.replaceAll('"', "")))
    .replace(FILTER_OPERATOR, "");
  if (remainder === query) return query;
  const terms = remainder
    .replace(/\(\s*\)|""/g, "")
    .replace(/^\s*(OR|AND)\s/, "")
    .replace(/\s+/g, " ")
    .trim();
  // A query that consists of operators only is reduced to their operands.
  return terms || query.replace(/[-+]?\b\w+:/g, "").trim();
}
