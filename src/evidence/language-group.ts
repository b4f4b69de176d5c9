import { estimateLanguage, isSameLanguage } from "../language/estimate-language.ts";
import type { LanguageGroup } from "../types.ts";

export const isEnglish = (text: string): boolean => isSameLanguage("en", estimateLanguage(text));

/** `language` is the question's. A few foreign `texts` among English ones do not justify the larger models. */
export function selectLanguageGroup(language: string | undefined, texts: string[] = []): LanguageGroup {
  const foreignCount = texts.filter((text) => !isEnglish(text)).length;
  return (language ?? "en") !== "en" || foreignCount > texts.length / 3 ? "multilingual" : "english";
}
