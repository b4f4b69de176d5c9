import { decodeHTML } from "entities";
import { Lexer, type MarkedToken, type Token } from "marked";
import { findVerbatim, formatCodeBlock, formatCodeSpan, isMath, VerbatimMask } from "./verbatim.ts";

/** Matches `List<String>` or "the <dialog> element", but no formatting tag. */
const NON_FORMATTING_TAG =
  /^<(?!(?:[abipsu]|br|em|strong|su[bp]|code|kbd|span|small|mark|del|ins|ul|ol|li|cite)>)\w+>$/;

const BLOCK_TYPE = /^(paragraph|code|list|blockquote|table|heading|space)$/;
const isBlock = (token: Token): boolean => BLOCK_TYPE.test(token.type) || ("block" in token && token.block);

/** Converts `tokens` to text without markup, link targets or images. Code and formulas keep their delimiters. */
export function toPlainText(tokens: Token[] = []): string {
  const markdown = tokens.some(isBlock) ? "" : tokens.map(({ raw }) => raw).join("");
  if (!findVerbatim(markdown).some(isMath)) return joinTokens(tokens);
  // The lexer parses the backslashes, asterisks and underscores of a formula as Markdown.
  const mask = new VerbatimMask();
  return mask.restoreText(joinTokens(Lexer.lexInline(mask.maskText(markdown, isMath))));
}

const joinTokens = (tokens: Token[]): string =>
  (tokens as MarkedToken[])
    .map((token, index): string => {
      if (token.type === "codespan") return formatCodeSpan(token.text);
      if (token.type === "code" && token.codeBlockStyle !== "indented") return `\n${formatCodeBlock(token.text)}\n`;
      // Without the caret, 10<sup>6</sup> would read as 106.
      if (
        token.raw === "<sup>" &&
        /\d$/.test(tokens[index - 1]?.raw ?? "") &&
        /^[-−]?\d/.test(tokens[index + 1]?.raw ?? "")
      )
        return "^";
      if (token.type === "image" || token.type === "def") return "";
      if (token.type === "br" || token.type === "space") return " ";
      if (token.type === "html" && !token.block && NON_FORMATTING_TAG.test(token.text)) return token.text;
      if (token.type === "html")
        return /^<br/i.test(token.text) ? " " : token.block ? decodeHTML(token.text.replace(/<[^<>]*>/g, " ")) : "";
      if (token.type === "list") return ` ${token.items.map((item) => toPlainText(item.tokens)).join(" ")}`;
      // A link whose label is a number is a citation marker.
      if (token.type === "link" && /^\[?\d{1,3}\]?$/.test(token.text)) return `[${token.text.replace(/\D/g, "")}]`;
      if ("tokens" in token && token.tokens) return toPlainText(token.tokens);
      if (token.type === "text") return decodeHTML(token.text);
      return "text" in token ? token.text : "";
    })
    .join("");
