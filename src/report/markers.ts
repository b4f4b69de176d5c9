/** The canonical citation marker: `[1]`, `[1, 2]` or `[1-3]`. */
const MARKER = /\s*\[(\d{1,4}(?:\s*[,;，、–-]\s*\d{1,4}){0,12})\]/g;

const LABEL = "(?:source|passage|ref(?:erence)?|doc(?:ument)?|cit(?:e|ation)|context|footnote)s?";
const LOCATOR_LABEL = String.raw`(?:pp?|pages?|paras?|paragraphs?|sec|sections?|ch|chapters?|lines?|figs?|figures?|tables?|[L§¶])\.?`;
/** A position inside the source, whose numbers are no passage numbers: `†L1-L3`, `, pp. 2-3`. */
const LOCATOR = new RegExp(
  String.raw`(?<=\d)(?:(?::\d+)?†[^;]*|[,:]?\s*${LOCATOR_LABEL}\s*\d[\d.]*(?:\s*[–-]\s*L?\d+|,\s*\d+(?![\d]|,?\s*${LOCATOR_LABEL}))*)`,
  "gi",
);
const NUMBER_PREFIX = new RegExp(String.raw`(?:\^|#|\b${LABEL}(?:[ _-]?id)?[\s:_#-]*|\bS)(?=\d)|(?<=\d)\^`, "gi");
const NUMBER_LIST = /^\d{1,4}(?:\s*[,;，、–-]\s*\d{1,4}){0,12}$/;

/** The canonical marker for the text between two brackets, if that text is a citation. */
function parseMarkerContent(content: string): string | undefined {
  const numberList = content
    .normalize("NFKC")
    .replace(LOCATOR, "")
    .replace(NUMBER_PREFIX, "")
    .replace(/,? (?:and|&) /g, ", ")
    .trim();
  return NUMBER_LIST.test(numberList) ? `[${numberList}]` : undefined;
}

const BRACKETED = /\\?[[【［〔]([^[\]【】［］〔〕\n]{1,120}?)\\?[\]】］〕]/g;
/** Without a label, a number in parentheses is a year or a count. */
const PARENTHESIZED = new RegExp(String.raw`[(（](${LABEL}[^()（）\n]{1,60})[)）]`, "gi");
const MARKER_RUN = String.raw`((?:\[\d[\d\s,;、–-]{0,60}\][,; ]{0,2}){1,12})`;
const WRAPPED_MARKERS = new RegExp(
  String.raw`\^?\[${MARKER_RUN}\]|<(?:sup|cite)>\s*${MARKER_RUN}<\/(?:sup|cite)>|\^${MARKER_RUN}\^?`,
  "gi",
);

const SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUPERSCRIPT = /<(sup|cite)>([^<>\n]{1,60})<\/\1>|(?<![⁻⁺])[⁰¹²³⁴-⁹]+(?:[,˒][⁰¹²³⁴-⁹]+)*/gi;
/** A number that is no year, a variable, a unit or function symbol, or a parenthesized expression. */
const EXPONENT_BASE =
  /(?:(?<!\d[.,]?)(?!(?:1\d|20)\d\d$)\d[\d.,]*(?<=\d)|(?<![\p{L}'’])(?:[\p{sc=Latin}\p{sc=Greek}]{1,2}|sin|cos|tan|log|sec|chi)|\([^()]*[+−*/=][^()]*\)|[⁰¹²³⁴-⁹⁻])$/u;
const TWO_LETTER_WORD = /\b(?:it|is|be|so|to|of|on|up|us|me|he|do|go|no|AD|BC|UK|US|EU|UN)$/;
const LENGTH_UNIT = /(?:met(?:re|er)s?|miles?|feet|foot|inch(?:es)?|yards?|米)$/i;

/** Whether a superscript is an exponent, a charge or a mass number, given the text on both sides. */
function isNotation(superscript: string, before: string, after: string): boolean {
  if (/(?:^|[\s(])$/.test(before)) return /^\p{Lu}/u.test(after);
  if (/^[⁺⁻]/.test(after) || (LENGTH_UNIT.test(before) && /^[23]$/.test(superscript))) return true;
  if (superscript === "1") return /(?<![\d.,])10$|⁻$/.test(before);
  return /^\d+$/.test(superscript) && EXPONENT_BASE.test(before) && !TWO_LETTER_WORD.test(before);
}

function normalizeSuperscripts(text: string): string {
  return text.replace(SUPERSCRIPT, (raw, tag: string | undefined, tagContent: string | undefined, index: number) => {
    const content = tagContent ?? raw.normalize("NFKC").replaceAll("˒", ",");
    const [before, after] = [text.slice(Math.max(0, index - 40), index), text.slice(index + raw.length)];
    if (tag !== "cite" && isNotation(content, before, after))
      return tag && !/\d$/.test(before) ? content.replace(/\d/g, (digit) => SUPERSCRIPT_DIGITS.charAt(+digit)) : raw;
    return parseMarkerContent(content) ?? raw;
  });
}

const PASSAGE_NUMBER =
  /(?<=(?:(?:^|[.:] )Passages?|\b(?:in|to|by|from|on|see) passages?) (?:\d\d?(?:,|,? and) ){0,5})\d\d?\b/gm;

/** Rewrites every citation style in `text` to the canonical marker. Code and formulas must be masked first. */
export function normalizeMarkers(text: string): string {
  const replaceMarker = (raw: string, content: string): string => parseMarkerContent(content) ?? raw;
  return normalizeSuperscripts(text)
    .replace(/\[cite_(?:start|end)\]/g, "")
    .replace(BRACKETED, replaceMarker)
    .replace(PARENTHESIZED, replaceMarker)
    .replace(WRAPPED_MARKERS, "$1$2$3")
    .replace(/\bPassage (\d+):/g, "[$1]")
    .replace(PASSAGE_NUMBER, "[$&]");
}

function expandNumberList(numberList: string): number[] {
  return numberList.split(/[,;，、]/).flatMap((item) => {
    const [first = 0, last = first] = item.split(/[–-]/).map(Number);
    return last >= first && last - first < 20
      ? Array.from({ length: last - first + 1 }, (_, step) => first + step)
      : [first, last];
  });
}

/** The distinct passage numbers that the canonical markers in `text` cite. */
export const readMarkers = (text: string): number[] => [
  ...new Set([...text.matchAll(MARKER)].flatMap(([, numberList = ""]) => expandNumberList(numberList))),
];

export const removeMarkers = (text: string): string =>
  text.replace(/\][,;]\s*(?:and )?(?=\[\d)/g, "]").replace(MARKER, "");
