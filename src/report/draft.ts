import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { toPlainText } from "../text/inline.ts";
import { toSingleLine } from "../text/sanitize.ts";
import { isCompleteSentence, splitSentences } from "../text/sentences.ts";
import { URL_IN_TEXT } from "../text/url.ts";
import { PLACEHOLDER, parseBlock, VerbatimMask } from "../text/verbatim.ts";
import { normalizeFences } from "./draft-fences.ts";
import { normalizeMarkers, readMarkers, removeMarkers } from "./markers.ts";
import { isMetaCommentary, stripAttribution } from "./meta-commentary.ts";
import type { Part } from "./types.ts";

/** A sentence or table row as the model wrote it. */
export interface Statement {
  text: string;
  cells?: string[];
  markers: number[];
}

const MODEL_SOURCE_LIST =
  /^[ #*_>-]*(?:(?:sources|references|citations|bibliography|works cited|quellen|fuentes|références|参考(?:文献|资料)|来源|出典)[ *_]*(?:[:：].*)?|(?:source|reference|citation)[ *_:]*)\r?$/im;
/** A source line after a paragraph. List items are excluded, because "Source:" in a list is usually content. */
const MODEL_SOURCE_LINE = /^[*_]*(?:source|reference|citation)[*_]*:.*\w.*$/gim;
const PARENTHESIZED_URL = new RegExp(
  String.raw`\s*[(（<](?:(?:see|source|via|from|at):? )?${URL_IN_TEXT.source}?[)）>]`,
  "gi",
);

function stripCitations(text: string): string {
  const strippedText = removeMarkers(stripAttribution(text)).replace(/\s*\[n\]|\s*\(\s*\)/g, "");
  return toSingleLine(strippedText)
    .replace(/^[\s:,.-]+(?=\s|$)/, "")
    .trim();
}

function parseSentences(prose: string): Statement[] {
  const text = prose.trim().replace(/^[^.:[]{1,60}: (?=\[\d(?![\d\s,[\]]*$))|(?<=[.\]] )· /g, "");
  // If the text starts with a marker and does not end with one, each marker belongs to the following sentence.
  const sentences =
    /^\[\d/.test(text) && !/\][.。]?$/.test(text)
      ? text.split(/(?<=[.!?。])\s*(?=\[\d)/).flatMap(splitSentences)
      : splitSentences(text);
  return sentences
    .filter((sentence) => !isMetaCommentary(sentence))
    .map((sentence) => ({ text: stripCitations(sentence), markers: readMarkers(sentence) }))
    .filter(
      ({ text: statementText }) =>
        /[\p{L}\p{N}\p{Co}]/u.test(statementText) && !/^\d\d?(, \d\d?)+\.?$/.test(statementText),
    );
}

/** Encloses a masked block and its markers, which are one statement. */
const BLOCK_BOUNDARY = "\ue000";

function parseStatements(tokens: Token[]): Statement[] {
  return toSingleLine(toPlainText(tokens)).replace(PARENTHESIZED_URL, "").split(BLOCK_BOUNDARY).flatMap(parseSentences);
}

function parseTable({ header, rows }: Tokens.Table): Part<Statement> {
  const readCells = (row: Tokens.TableCell[]): string[] => row.map(({ tokens }) => toPlainText(tokens));
  // Columns that contain only markers are removed.
  const isColumnRetained = header.map((_, column) => rows.some((row) => stripCitations(readCells(row)[column] ?? "")));
  const readRetainedCells = (row: Tokens.TableCell[]): string[] =>
    readCells(row)
      .map(stripCitations)
      .filter((_, column) => isColumnRetained[column]);
  const lines = rows
    .filter((row) => !readCells(row).some(isMetaCommentary))
    .map((row) => [
      {
        text: readRetainedCells(row).join(" | "),
        cells: readRetainedCells(row),
        markers: readMarkers(readCells(row).join(" ")),
      },
    ]);
  return { kind: "table", header: readRetainedCells(header), lines: lines.filter(([row]) => row?.cells.some(Boolean)) };
}

function parseListItems({ items }: Tokens.List): Statement[][] {
  return items.flatMap(({ tokens }) => [
    parseStatements(tokens.filter(({ type }) => type !== "list")),
    ...tokens.flatMap((token) => (token.type === "list" ? parseListItems(token as Tokens.List) : [])),
  ]);
}

function parseParts(token: MarkedToken): Part<Statement>[] {
  if (token.type === "table") return [parseTable(token)];
  if (token.type === "list") return [{ kind: token.ordered ? "numbers" : "bullets", lines: parseListItems(token) }];
  if (token.type === "blockquote") return token.tokens.flatMap((child) => parseParts(child as MarkedToken));
  if (token.type === "code")
    return Lexer.lex(token.text.replace(/^[ \t]+/gm, "")).flatMap((child) =>
      child.type === "code" ? [] : parseParts(child as MarkedToken),
    );
  const isBoldHeading =
    token.type === "paragraph" &&
    token.tokens.length === 1 &&
    token.tokens[0]?.type === "strong" &&
    !isCompleteSentence(token.text);
  // Headings come from the outline, so the model's headings are dropped.
  if (token.type === "heading" || isBoldHeading || (token.type === "html" && /^\s*<(script|style)/i.test(token.text)))
    return [];
  return [{ kind: "paragraph", lines: [parseStatements([token])] }];
}

/** Removes the incomplete last sentence or table row of a truncated `reply`. */
function removeIncompleteEnding(reply: string): string {
  const lineStart = reply.lastIndexOf("\n") + 1;
  const line = reply.slice(lineStart);
  const lastSentence = line.trimStart().startsWith("|") ? line : (splitSentences(line).at(-1) ?? "");
  if (line.includes(BLOCK_BOUNDARY)) return reply;
  const isComplete =
    isCompleteSentence(lastSentence) && !/\d\.$/.test(lastSentence) && !lastSentence.trimStart().startsWith("|");
  return isComplete ? reply : reply.slice(0, lineStart + line.lastIndexOf(lastSentence));
}

/** A heading without Markdown syntax: a short line followed by prose. */
const UNMARKED_HEADING = /(?<=^|\n\n)\p{Lu}[\p{L} &:'’-]{0,60}(?<![:\s]) *\n(?=\n?[\p{Lu}[].{20})/gu;

const TRAILING_MARKERS = String.raw`(?:\s*(?:\[\d[\d, –-]*\][ ,]*)+\.?(?=[ \t]*$))?`;
const PLACEHOLDER_LINE = new RegExp(String.raw`^([ \t>]*)(${PLACEHOLDER.source})(${TRAILING_MARKERS})[ \t]*$`, "gmu");

/** A display formula that interrupts a sentence stays in that sentence. */
function delimitBlocks(text: string, mask: VerbatimMask): string {
  return text.replace(PLACEHOLDER_LINE, (line, indent: string, placeholder: string, markers: string, index: number) => {
    const kind = mask.getSegment(placeholder)?.kind;
    const continuesSentence = /[\p{L},] *\n$/u.test(text.slice(Math.max(0, index - 8), index));
    return kind === "codeBlock" || (kind === "displayMath" && !continuesSentence)
      ? `${indent}${BLOCK_BOUNDARY}${placeholder} ${toSingleLine(markers).replace(/[.,]$/, "")}${BLOCK_BOUNDARY}`
      : line;
  });
}

/** Restores code and formulas. A block without markers takes those of the statement before it. */
function restoreVerbatim(parts: Part<Statement>[], mask: VerbatimMask): Part<Statement>[] {
  const restoreText = (text: string): string => mask.restoreText(text.replaceAll(BLOCK_BOUNDARY, ""));
  let previousMarkers: number[] = [];
  const restoreStatement = ({ text: maskedText, cells, markers }: Statement): Statement => {
    const text = restoreText(maskedText);
    if (markers.length > 0 || !parseBlock(text)) previousMarkers = markers;
    return { text, ...(cells && { cells: cells.map(restoreText) }), markers: previousMarkers };
  };
  return parts.map(({ kind, header, lines }) => ({
    kind,
    ...(header && { header: header.map(restoreText) }),
    lines: lines.map((line) => line.map(restoreStatement)),
  }));
}

/** Parses the model's Markdown into statements with the passage numbers that they cite. */
export function parseDraft(reply: string, isTruncated: boolean): Part<Statement>[] {
  const mask = new VerbatimMask();
  const maskedReply = mask.maskText(normalizeFences(reply.replaceAll(BLOCK_BOUNDARY, ""), isTruncated));
  const [body = "", ...sourceLists] = delimitBlocks(normalizeMarkers(maskedReply), mask)
    .replace(MODEL_SOURCE_LINE, "")
    .split(MODEL_SOURCE_LIST);
  const text = isTruncated && sourceLists.length === 0 ? removeIncompleteEnding(body) : body;
  // "[1]: https://…" would turn every marker into a link.
  const parts = Lexer.lex(
    text
      .replace(UNMARKED_HEADING, "")
      .replace(/^\s*\[\d+\]:?\s*<?(?:https?:|www\.).*$/gm, "")
      .replace(/^(\s*\[\d+\]):/gm, "$1")
      .replace(/(\[\d+\])\((?!https?:)/g, "$1 (")
      .replace(/^(?=\[\d+\] \p{Ll}+ )/gmu, "- ")
      .replace(/^(?=\[\d+\] .{20})/gm, "\n"),
  )
    .flatMap((token) => parseParts(token as MarkedToken))
    .map((part) => ({ ...part, lines: part.lines.filter((line) => line.length > 0) }))
    .filter(({ lines }) => lines.length > 0);
  return restoreVerbatim(parts, mask);
}
