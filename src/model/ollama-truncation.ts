import type { Chunk, EngineRequest } from "./types.ts";

const MAX_TEMPLATE_TOKENS = 512;
/** Covers num_keep, the count of leading tokens that survive truncation. */
const TOKEN_COUNT_TOLERANCE = 32;

/** Ollama truncates a prompt to the whole context or, in newer versions, to half of it. */
export const matchesTruncatedLength = (promptTokens: number, contextTokens: number): boolean =>
  promptTokens >= contextTokens - TOKEN_COUNT_TOLERANCE ||
  Math.abs(promptTokens - contextTokens / 2) <= TOKEN_COUNT_TOLERANCE;

/** Returns false if the prompt's size or the reported `usage` proves that /v1/chat/completions read all of it. */
export function mayBeTruncated(
  { messages, tools }: EngineRequest,
  usage: Chunk["usage"],
  contextTokens: number,
): boolean {
  // A token is at least one byte long.
  if (Buffer.byteLength(JSON.stringify([messages, tools])) + MAX_TEMPLATE_TOKENS < contextTokens) return false;
  if (!usage) return true;
  // Ollama first drops the oldest non-system messages, and stops as soon as the rest fits.
  const droppableMessages = messages.slice(0, -1).filter(({ role }) => role !== "system");
  const maxDroppedTokens = Math.max(
    0,
    ...droppableMessages.map((message) => Buffer.byteLength(JSON.stringify(message))),
  );
  return (
    matchesTruncatedLength(usage.promptTokens, contextTokens) ||
    usage.promptTokens + maxDroppedTokens >= contextTokens - TOKEN_COUNT_TOLERANCE
  );
}
