import { stripControlCharacters } from "../text/sanitize.ts";

const TAGS = ["<think>", "</think>"];
/** Matches reasoning between swapped tags, unless it contains a signal or a citation, which marks the reply. */
const SWAPPED_TAGS = /^\s*<\/think>(?:(?!<\/?think>|\[\d+\]|[A-Z_]{4,}:)[\s\S])*<think>(?=\s*\S)(?![\s\S]*<\/think>)/;

/** Removes reasoning. `rawText` may be any prefix of a stream, so it may end in a partial tag. */
export function stripReasoning(rawText: string): string {
  const [leadingText = "", ...segments] = stripControlCharacters(rawText)
    .replace(SWAPPED_TAGS, "")
    .split(/(<\/?think>)/i);
  let visibleText = leadingText;
  let isOpen = false;
  for (let index = 0; index < segments.length; index += 2) {
    const isOpeningTag = segments[index]?.toLowerCase() === "<think>";
    const followingText = segments[index + 1] ?? "";
    // An unmatched closing tag ends reasoning that the chat template opened, unless no reply follows it.
    if (
      !isOpeningTag &&
      !isOpen &&
      segments
        .slice(index + 1)
        .join("")
        .trim()
    )
      visibleText = "";
    isOpen = isOpeningTag;
    if (!isOpen) visibleText += followingText;
  }
  const tagStartIndex = visibleText.lastIndexOf("<");
  const endsInTag =
    tagStartIndex >= 0 && TAGS.some((tag) => tag.startsWith(visibleText.slice(tagStartIndex).toLowerCase()));
  return (endsInTag ? visibleText.slice(0, tagStartIndex) : visibleText).replace(/(^|\s)\/(no_)?think\b/g, "").trim();
}

/** Reasoning that a thinking-only model writes without tags when it is told not to think. */
export const isUntaggedReasoning = (text: string): boolean =>
  /^(okay|ok|hmm|alright|first|so)\b[,.]? (so |now |well, )?(the user|let me|let's|i need|i'm|i have|i should|we need|we are)/i.test(
    text,
  ) || /^(we are given|we are asked|the user (is asking|asks|wants))/i.test(text);

const LOOP_REPEATS = 4;
const MIN_LOOP_CHARS = 120;
const MAX_PERIOD_CHARS = 600;

export function isLooping(rawText: string): boolean {
  // List numbers are removed, because they increase in an otherwise repeated line.
  const tail = rawText.slice(-MAX_PERIOD_CHARS * (LOOP_REPEATS + 1)).replace(/^\d+[.)] /gm, "");
  for (let period = 1; period <= MAX_PERIOD_CHARS; period++) {
    const spanLength = Math.max(period * (LOOP_REPEATS - 1), MIN_LOOP_CHARS);
    if (spanLength + period > tail.length) return false;
    if (tail.endsWith(tail.slice(-spanLength - period, -period))) return true;
  }
  return false;
}
