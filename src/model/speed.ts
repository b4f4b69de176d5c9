import type { Speed } from "../config/budgets.ts";
import type { Step } from "../types.ts";
import type { Message } from "./types.ts";

/** The fraction of `messages` that a prefix cache holds after `previousMessages`. */
export function estimateCachedFraction(messages: Message[], previousMessages: Message[]): number {
  const [text, previousText] = [JSON.stringify(messages), JSON.stringify(previousMessages)];
  let prefixLength = 0;
  while (prefixLength < text.length && text[prefixLength] === previousText[prefixLength]) prefixLength++;
  return messages[0]?.content === previousMessages[0]?.content ? prefixLength / text.length : 0;
}

const computeMedian = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** Uses medians, since a call may include the model's load time or be fully cached. */
export function computeSpeed(steps: Step[]): Speed | undefined {
  const calls = steps.filter(({ kind, firstTokenMs }) => kind === "model" && firstTokenMs > 0);
  if (calls.length === 0) return undefined;
  return {
    promptTokensPerSecond: computeMedian(
      calls.map((call) => (Math.max(1, call.promptTokens - call.cachedTokens) * 1000) / call.firstTokenMs),
    ),
    outputTokensPerSecond: computeMedian(
      calls.map((call) => (Math.max(1, call.outputTokens - 1) * 1000) / Math.max(1, call.ms - call.firstTokenMs)),
    ),
  };
}
