import { isOtherLanguage } from "../../src/language/estimate-language.ts";
import { getLanguageName } from "../../src/language/language-names.ts";
import { listClaims } from "../../src/report/render/layout.ts";
import type { Brief } from "./prompts.ts";
import type { VerifiedText } from "./verify-reply.ts";

/** Generates and verifies a text. `keySuffix` is appended to the call's key, and `correction` to its request. */
export type DraftGenerator = (keySuffix: string, correction: string) => Promise<VerifiedText>;

export const countFacts = ({ parts }: VerifiedText): number =>
  listClaims(parts).filter(({ verdict }) => verdict !== "uncited").length;

/** Returns the parts of `second` and the removals of both drafts. */
export function mergeDrafts(first: VerifiedText, second: VerifiedText): VerifiedText {
  const removed = [...first.removed, ...second.removed];
  return { ...second, removed: [...new Map(removed.map((removal) => [removal.text, removal])).values()] };
}

export const isInWrongLanguage = ({ parts }: VerifiedText, { language }: Brief): boolean =>
  isOtherLanguage(
    language,
    listClaims(parts)
      .map(({ text }) => text)
      .join(" "),
  );

/** Retries once if the draft is in the wrong language. */
export async function generateFirstDraft(generateDraft: DraftGenerator, brief: Brief): Promise<VerifiedText> {
  const first = await generateDraft("", "");
  if (!isInWrongLanguage(first, brief)) return first;
  const second = await generateDraft(" translated", `\nWrite every sentence in ${getLanguageName(brief.language)}.`);
  return countFacts(second) > 0 && !isInWrongLanguage(second, brief) ? second : first;
}
