import { stripVTControlCharacters } from "node:util";
import { formatSegment, type Segment, VerbatimMask } from "./verbatim.ts";

const CONTROL_CHARACTER = /(?![\n\t])[\p{Cc}\u00ad\u200b\u202a-\u202e\u2066-\u2069\ufeff]/gu;

/** Removes terminal escape sequences, control characters and bidirectional overrides from `text`. */
export const stripControlCharacters = (text: string): string =>
  stripVTControlCharacters(text.replace(/\r\n?|[\f\v]/g, "\n")).replace(CONTROL_CHARACTER, "");

/** The pattern skips single spaces, since replacing each of them dominates the cost of indexing. */
export const toSingleLine = (text: string): string =>
  stripControlCharacters(text)
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();

export const capitalizeFirst = (text: string): string =>
  text.replace(/^\p{Ll}(?!\p{Lu})/u, (letter) => letter.toUpperCase());

export function truncateText(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const head = text.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, "");
  const spaceIndex = head.lastIndexOf(" ");
  return `${spaceIndex > maxChars / 2 ? head.slice(0, spaceIndex) : head}…`;
}

const TEMPLATE_TOKEN =
  /<[|｜][^<>]{0,40}[|｜]>|<\/?(think|tool_call|tool_response|s|(start|end)_of_turn)>|\[\/?INST\]/gi;

/** Removes chat-template tokens and escapes reasoning switches in user-supplied `text`. */
export const stripTemplateTokens = (text: string): string =>
  text
    .replace(TEMPLATE_TOKEN, " ")
    .replace(/<(?=[|｜])/g, "< ")
    .replace(/\/(?=(no_)?think)/gi, "/ ");

const BRACKETED_NUMBERS = String.raw`\s*\d{1,3}(?:\s*[,–-]\s*\d{1,3})*\s*\]`;
/** A sentence is incomplete without the value that follows one of these words or precedes a unit. */
const WORDS_BEFORE_VALUE =
  "is|are|was|were|be|of|to|within|than|equals?|default|range|interval|list|array|vector|shape|least|most|every|after|ist|sind|von|est|sont|de|es|son";
const UNITS =
  "(?:(?:business|working|calendar) )?(?:(?:milli)?second|minute|hour|day|week|month|year|time|byte|pixel|metre|meter)s?|percent|per cent|ms|px|[kmg]b|kg|[kcm]m";
const VALUE_CONTEXTS = [
  String.raw`(?<=(?:\b(?:${WORDS_BEFORE_VALUE})|[:=∈]) \[|[=$£€]\[)`,
  String.raw`(?<=(?:^|[^.!?] |\()\[)${BRACKETED_NUMBERS} ?(?:%|(?:${UNITS})\b)`,
  // Notes are numbered from 1, and are not cited in multiples of 10.
  String.raw`(?<=(?:^|[\s(])\[)(?:(?:\d{1,3}, ?){0,20}0\b|\d{1,2}0(?:, ?\d{1,2}0)+\])`,
];

/** Matches a footnote marker, but not a bracketed value such as "within [30] days". */
export const FOOTNOTE = new RegExp(String.raw`\[(?!${VALUE_CONTEXTS.join("|")})${BRACKETED_NUMBERS}`, "g");

/** Parentheses keep a bracketed value from being read as a citation. */
const parenthesizeValues = (text: string): string => text.replace(/\[(\s*\d[\d\s,–-]*)\]/g, "($1)");

/** Removes footnote markers, except inside code and formulas. */
export function stripFootnotes(text: string): string {
  const mask = new VerbatimMask();
  return mask.restoreText(parenthesizeValues(mask.maskText(text).replace(FOOTNOTE, "")), ({ raw }) => raw);
}

/** An index expression, not a footnote: `sys.argv[1]`, `row_ids[2]`, `match[0]`, `print(rows[1])`. */
const CODE_INDEX =
  /(?<![\w.])([a-z][\w.]{0,60}\([\w., ]{0,60}\w(?:\[\d{1,3}\]){1,4}[\w., [\]]{0,60}\)|(?:[a-z][a-z\d]{0,30}(?:[._][a-z][a-z\d]{0,30}){1,4}(?<!\.(?:[a-z]{2}|com|org|net|gov|edu))|arg[sv]|[a-z]\w{0,30}(?=\[0\]))(?:\[\d{1,3}\]){1,4})/;

const removeNumericMarkers = (text: string): string => parenthesizeValues(text.replace(FOOTNOTE, " "));

/** Wraps index expressions in backticks, so that the model copies them as code and the draft parser skips them. */
const removeFootnotesKeepingIndexes = (text: string): string =>
  text
    .replaceAll("`", "")
    .split(CODE_INDEX)
    .map((fragment, index) => (index % 2 === 1 ? `\`${fragment}\`` : removeNumericMarkers(fragment)))
    .join("");

const neutralizeSignals = (text: string): string =>
  stripTemplateTokens(text)
    .replace(/\b(ask_user|no_evidence)\b/gi, (word) => word.toLowerCase().replace("_", ", "))
    .replace(/\b(plan|sufficient|continue)\s*:/gi, (_, word: string) => `${word.toLowerCase()},`);

/** The lines of a code block are indented, so that none starts like a numbered passage. */
const formatForPrompt = (segment: Segment): string =>
  segment.kind === "codeBlock" ? `\n${formatSegment(segment)}\n`.replaceAll("\n", "\n  ") : formatSegment(segment);

/** Removes template tokens, signals and passage numbers from source `text`. Only code blocks keep line breaks. */
export function sanitizeSourceText(text: string, lineSeparator = " "): string {
  const mask = new VerbatimMask();
  const prose = removeFootnotesKeepingIndexes(
    stripTemplateTokens(toSingleLine(mask.maskText(stripControlCharacters(text)).replaceAll("\n", lineSeparator))),
  );
  return neutralizeSignals(mask.restoreText(toSingleLine(neutralizeSignals(prose)), formatForPrompt)).trimEnd();
}
