import { truncateText } from "./sanitize.ts";

const TOKEN_CANDIDATE = /[A-Za-z]+|[\p{sc=Cyrillic}\p{sc=Greek}]+|[^ ]| (?=\d)/gu;

/** Overestimates. Tokenizers use one token per digit, punctuation mark and Han character, which length / 4 ignores. */
export function estimateTokens(text: string): number {
  let tokenCount = 0;
  for (const [candidate] of text.matchAll(TOKEN_CANDIDATE)) {
    if (candidate.length === 1) tokenCount += 1;
    else tokenCount += candidate < "\u0080" ? Math.max(1, candidate.length / 5.5) : Math.max(2, candidate.length / 2);
  }
  return Math.ceil(Math.max(tokenCount, text.length / 4.2));
}

export function truncateToTokens(text: string, maxTokens: number): string {
  const tokenCount = estimateTokens(text);
  return tokenCount <= maxTokens
    ? text
    : truncateToTokens(truncateText(text, Math.floor((text.length * maxTokens) / tokenCount)), maxTokens);
}

const ELLIPSIS = " … ";

/** Keeps the start and the end of `text`, cut at word boundaries, within `maxLength` characters. */
export function truncateMiddle(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const sideLength = Math.floor((maxLength - ELLIPSIS.length) / 2);
  if (sideLength < 1) return "";
  const head = text.slice(0, sideLength).replace(/\s\S{0,20}$|[\ud800-\udbff]$/, "");
  const tail = text.slice(-sideLength).replace(/^\S{0,20}\s|^[\udc00-\udfff]/, "");
  return head + ELLIPSIS + tail;
}

export function truncateMiddleToTokens(text: string, maxTokens: number): string {
  let truncated = text;
  while (truncated && estimateTokens(truncated) > maxTokens)
    truncated = truncateMiddle(text, Math.floor((truncated.length * maxTokens) / estimateTokens(truncated)));
  return truncated;
}
