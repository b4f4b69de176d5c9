import { estimateLanguage, findLanguagesWithWord } from "./estimate-language.ts";
import { mergeWords } from "./registry.ts";

const SAMPLE_LENGTH = 1500;
const PARTICLE = "van|von|der|den|de|del|della|des|du|di|da|das|do|dos|la|las|le|les|los|el|al|y|e|et|und";
const NAME_WORD = String.raw`(?:[dl]['’])?\p{Lu}[\p{L}\p{M}'’-]*`;
const NAME = new RegExp(String.raw`(?<!\p{L})${NAME_WORD}(?: (?:(?:${PARTICLE}) ){0,2}${NAME_WORD})*`, "gu");
const QUOTED = /"[^"]*"|“[^”]*”|`[^`]*`/g;
/** Name particles, and foreign function words that also occur in English text. */
const INCONCLUSIVE_WORD = new RegExp(`^(?:${PARTICLE}|\\p{L}|${mergeWords("inconclusiveWords").join("|")})$`, "u");
/** Without a function word, shorter text is misclassified: "pasta carbonara recipe" scores as Spanish. */
const MIN_WORD_COUNT = 5;
const MIN_SCORE = 0.75;

/** Removes names and quotations, whose language is independent of the sentence's. A sentence's first word is kept. */
const removeNames = (text: string): string =>
  text.replace(QUOTED, " ").replace(NAME, (name, index: number, source: string) => {
    const [firstWord = ""] = name.split(" ");
    const isSentenceStart = /(^|[.!?:¿\n])\s*$/.test(source.slice(Math.max(0, index - 3), index));
    return isSentenceStart && (firstWord === name || findLanguagesWithWord(firstWord.toLowerCase()).length > 0)
      ? firstWord
      : " ";
  });

/** The n-gram database is slow to load, so it is imported only for text that may not be English. */
async function classifyText(text: string): Promise<{ language: string; score: number } | undefined> {
  const { eld } = await import("eld/extrasmall");
  const result = eld.detect(text);
  return result.isReliable()
    ? { language: result.language, score: result.getScores()[result.language] ?? 0 }
    : undefined;
}

/** Returns a language code or, if `question` is inconclusive, a script name or `undefined`. Remove URLs first. */
export async function detectLanguage(question: string): Promise<string | undefined> {
  const sample = question.slice(0, SAMPLE_LENGTH);
  const prose = removeNames(sample);
  const estimate = estimateLanguage(prose);
  const script = estimate ?? estimateLanguage(sample) ?? "";
  if (/^(ja|ko|zh)$/.test(script)) return script;
  if (/^(cyrillic|other)$/.test(script)) return (await classifyText(sample))?.language ?? script;

  const words = prose.toLowerCase().match(/\p{L}+/gu) ?? [];
  const matches = words.filter((word) => !INCONCLUSIVE_WORD.test(word)).map(findLanguagesWithWord);
  const englishCount = matches.filter((languages) => languages.join() === "en").length;
  const foreignMatches = matches.filter((languages) => languages.length > 0 && !languages.includes("en"));
  if (englishCount > 0 && englishCount >= foreignMatches.length) return "en";
  const fallback = estimate ?? (script === "en" ? script : undefined);
  const isUnlisted = words.length >= MIN_WORD_COUNT && (!estimate || /\P{ASCII}/u.test(words.join("")));
  if (foreignMatches.length === 0 && !isUnlisted) return fallback;

  for (const text of [prose, sample]) {
    const { language = "", score = 0 } = (await classifyText(text)) ?? {};
    const hasFunctionWord = foreignMatches.some((languages) => languages.includes(language));
    if (hasFunctionWord || (words.length >= MIN_WORD_COUNT && score >= MIN_SCORE)) return language;
  }
  return fallback;
}
