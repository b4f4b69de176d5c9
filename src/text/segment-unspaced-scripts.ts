// Separate from terms.ts, so that opening the store does not load the language profiles.

const UNSPACED_SCRIPTS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const UNSPACED_RUN = new RegExp(`[${UNSPACED_SCRIPTS}]+`, "gu");

/** Splits scripts without spaces into overlapping bigrams, which a word-based index can store. */
export const segmentUnspacedScripts = (text: string): string =>
  text.replace(UNSPACED_RUN, (run) => {
    const characters = [...run];
    return ` ${
      characters.length === 1
        ? run
        : characters
            .slice(1)
            .map((character, index) => characters[index] + character)
            .join(" ")
    } `;
  });
