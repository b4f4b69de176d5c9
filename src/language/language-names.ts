// Option parsing imports this module in every command, so it must not import the profiles.

const LANGUAGE_CODES =
  `en de fr es it pt nl pl sv tr zh ja ko ru uk ar he hi id vi th el cs da fi no ro hu am az be bg bn ca et eu fa gu
  hr hy is ka kn ku lo lt lv ml mr or pa sk sl sq sr ta te tl ur yo`.split(/\s+/);
const getDisplayName = (locale: string, code: string): string =>
  new Intl.DisplayNames([locale], { type: "language" }).of(code) ?? code;

/** The languages whose profiles can express a language instruction. */
export const INSTRUCTION_LOCALES = "en de fr es it pt nl pl zh".split(" ");
/** Common names that CLDR does not list. */
const NAME_ALIASES = new Map(Object.entries({ 英文: "en", 日文: "ja", mandarin: "zh", farsi: "fa" }));

/** Accepts a name in the language itself or in one of `INSTRUCTION_LOCALES`. */
export function findLanguageByName(name: string): string | undefined {
  // Polish instructions use the adverb: "po angielsku" for "angielski".
  const normalizedName = name.toLowerCase().replace(/(?<=[sc]k)u$/, "i");
  for (const locale of INSTRUCTION_LOCALES) {
    const names = new Intl.DisplayNames([locale], { type: "language" });
    const code = LANGUAGE_CODES.find((candidate) => names.of(candidate)?.toLowerCase() === normalizedName);
    if (code) return code;
  }
  return (
    NAME_ALIASES.get(normalizedName) ??
    LANGUAGE_CODES.find((code) => getDisplayName(code, code).toLowerCase() === normalizedName)
  );
}

/** Parses `input`, a language code or a language name. */
export function parseLanguageCode(input: string): string | undefined {
  const base = input.trim().toLowerCase().split(/[-_]/)[0];
  return base && LANGUAGE_CODES.includes(base) ? base : findLanguageByName(input.trim());
}

export const getLanguageName = (code: string | undefined): string =>
  code && LANGUAGE_CODES.includes(code) ? getDisplayName("en", code) : "the language of the question";
