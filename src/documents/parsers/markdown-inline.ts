import { FOOTNOTE } from "../../text/sanitize.ts";
import { formatSubscript, formatSuperscript } from "./script-text.ts";

/** Lengths are bounded, so that unclosed delimiters cannot make the scan quadratic. */
const INLINE_MARKUP = new RegExp(
  [
    /^[ \t>]{0,16}(?<fence>`{3,99}(?![^\n]*`)|~{3,99})[\s\S]*?(?:\n[ \t>]*\k<fence>|$(?![\s\S]))|``[^\n]{1,2000}?``|`[^`\n]{0,2000}`|\\[~<[]/,
    /(?<struck>~~(?=[^\s~])(?:[^~\n]|~(?!~)|\n(?!\n)){1,2000}(?<=\S)~~|<(?<struckTag>del|s|strike)(?: [^<>]{0,200})?>[\s\S]{0,2000}?<\/\k<struckTag>>)/,
    /<(?<script>su[bp])(?: [^<>]{0,200})?>(?<scriptText>.{0,400}?)<\/\k<script>>/,
    /(?<=\d)\^(?<exponent>-?\d{1,4})\^/,
    /\[\^(?<noteLabel>[\w-]{1,40})\]:?/,
    /(?<!!)\[(?<linkedNumber>\d{1,3})\]\((?<target>(?:[^()\n]|\([^()\n]{0,200}\)){0,500})\)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gim",
);

/** Entities keep the lexer from reading the brackets as a link or a link definition. */
const escapeBrackets = (text: string): string => text.replaceAll("[", "&#91;").replaceAll("]", "&#93;");

/** Returns true if a link whose label is `number` is a word of the sentence, not a citation. */
function isLinkedValue(number: string, target: string, precedingText: string, followingText: string): boolean {
  if (/#.*(cit|ref|note|fn|bib)/i.test(target) || /[^\s(|]$|[.,;!?)\]] $/.test(precedingText)) return false;
  return (
    /^ ?[\p{L}%|]/u.test(followingText) ||
    /(^|\n|[-*|] )$/.test(precedingText) ||
    !`${precedingText}[${number}]`.match(FOOTNOTE)
  );
}

/** Rewrites the inline markup whose meaning `toPlainText` would lose. Code is unchanged. */
export const rewriteInlineMarkup = (markdown: string, hasNote: (mark: string) => boolean): string =>
  markdown.replace(INLINE_MARKUP, (match: string, ...args) => {
    const { struck, script, scriptText, exponent, noteLabel, linkedNumber, target } = args.at(-1);
    const index: number = args.at(-3);
    const precedingText = markdown.slice(Math.max(0, index - 24), index);
    const followingText = markdown.slice(index + match.length, index + match.length + 8);
    if (struck) return "";
    if (exponent) return `^${exponent}`;
    if (noteLabel) return escapeBrackets(`[${noteLabel}]`);
    if (linkedNumber) return isLinkedValue(linkedNumber, target, precedingText, followingText) ? linkedNumber : match;
    if (!script) return match;
    if (script.toLowerCase() === "sub") return formatSubscript(scriptText, precedingText);
    const text = scriptText.replace(/\]\([^()]*\)/g, "]").replace(/<[^<>]*>|\\|\[(?=\[)|(?<=\])\]/g, "");
    const isReference = /<a |\]\(/i.test(scriptText);
    const base = precedingText.replace(/[*_]+$|<\/\w+>$/, "");
    return escapeBrackets(formatSuperscript(text, { precedingText: base, followingText, isReference, hasNote }));
  });
