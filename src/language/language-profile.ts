/** Words separated by whitespace. */
type WordList = string;
/** Phrases separated by commas. */
type PhraseList = string;
/** The source of a regular expression. A line break and the indentation after it are ignored. */
type Pattern = string;

export interface WordLists {
  /** Identify the language of a text. */
  functionWords: WordList;
  /** Content words that are function words in another language. They are never stop words. */
  contentHomographs: WordList;
  /** Function words of other languages that also occur in this one, so they do not identify a language. */
  inconclusiveWords: WordList;
  /** `form:lemma` pairs that the stemmer does not relate. */
  irregularForms: WordList;
  /** Words that express a request and not its subject. */
  requestWords: WordList;
  abbreviationsBeforeName: WordList;
  abbreviationsBeforeNumber: WordList;
  /** Abbreviations that can end a sentence. */
  finalAbbreviations: WordList;
  /** Capitalized words that start a sentence when they follow an abbreviation. */
  sentenceOpeners: WordList;
  /** Content words that are often capitalized only because they start a sentence. */
  commonOpeners: WordList;
  ordinalSuffixes: WordList;
  /** Month names that are also common words or personal names. */
  ambiguousMonthNames: WordList;
  /** Words that identify a following ambiguous month name as a date. */
  datePrepositions: WordList;
}

export interface PhraseLists {
  confirmationPhrases: PhraseList;
  courtesyPhrases: PhraseList;
  greetingPhrases: PhraseList;
  /** Each entry lists the names and adjectives of one country. */
  countryAliases: PhraseList;
  /** Precede a language name, as in "in Spanish". */
  languagePrepositions: PhraseList;
}

export interface Patterns {
  /** Nouns that follow an ordinal written with a period, as in "3. Mai". */
  ordinalNouns: Pattern;
  /** Capitalized words that are not names. */
  nonNames: Pattern;
  commonWordSuffixes: Pattern;
  demonymSuffixes: Pattern;
  negationCues: Pattern;
  /** Precede an approximate figure. */
  hedges: Pattern;
  /** Mark a sentence that describes the report and states no fact. */
  signposts: Pattern;
  /** Link a sentence to the previous one. Includes the following punctuation and whitespace. */
  connectives: Pattern;

  /** A conjunction followed by a question word starts the next part of a question. */
  questionWords: Pattern;
  conjunctions: Pattern;
  /** A description with a relative clause, and the copula that precedes its name. */
  identifications: Pattern;
  /** The start of a question that asks only for the name of what follows. */
  namingQuestions: Pattern;
  /** Questions in the first person. */
  personalQuestions: Pattern;
  singleFactQuestions: Pattern;
  /** Takes precedence over `singleFactQuestions`. */
  broadQuestions: Pattern;
  /** Ask which of two subjects has the greater date or amount. */
  choiceQuestions: Pattern;
  /** A request for a table, with the groups `itemList` and `attributeList`. */
  comparisons: Pattern;
  /** Ask for a procedure. */
  howToQuestions: Pattern;
  /** Begin a sentence whose subject is in an earlier one. */
  anaphoricOpeners: Pattern;
  /** Refer to the author or the text of a source, which a report does not introduce. */
  selfReferences: Pattern;
  /** Begin a trailing clause, without which a sentence is still complete. */
  trailingClauses: Pattern;
  /** Match a subordinate clause that has no main clause yet. */
  subordinateOpeners: Pattern;
  /** Ask for one name or date, even if they contain a word of `broadQuestions`. */
  namedAnswerQuestions: Pattern;
  /** Distinguish a short question from a bare subject. */
  intentCues: Pattern;
  /** Refer to an earlier sentence of the same request. */
  backReferences: Pattern;
  /** Refer to an earlier turn of a conversation. */
  followUpCues: Pattern;
  /** Introduce the question, as in "My question is: ". */
  questionLabels: Pattern;
  /** Words that start a request sentence. */
  requestVerbs: Pattern;
  /** Like `requestVerbs`, for scripts without word boundaries. */
  requestPrefixes: Pattern;

  // The remaining fields are the vocabulary of instruction-patterns.ts.
  politenessMarkers: Pattern;
  commandVerbs: Pattern;
  commandObjects: Pattern;
  outputNouns: Pattern;
  upperBounds: Pattern;
  lowerBounds: Pattern;
  approximations: Pattern;
  /** The unit of a word count. */
  wordNouns: Pattern;
  /** Precede a word count after a command, as in "limit it to 50 words". */
  commandPrepositions: Pattern;
  /** Precede a word count without a command, as in "tides in 50 words". */
  lengthPrepositions: Pattern;
}

/** A complete instruction pattern, for a language that the shared grammar does not fit. */
interface InstructionPattern {
  /** A cheap pattern that matches whenever `pattern` does. */
  hint: Pattern;
  pattern: Pattern;
}

/** The word lists and patterns of one language. */
export interface LanguageProfile extends WordLists, PhraseLists, Patterns {
  /** ISO 639-1 code. */
  code: string;
  /**
   * If true, `functionWords` are stop words and are counted in every text. If false, they overlap with English and are
   * counted only when this language is expected.
   */
  hasStopWords: boolean;
  /** Twelve entries, from January. Each lists the spellings of one month. */
  monthNames: PhraseList;
  numberWords: Record<string, number>;
  scaleWords: [factor: number, words: Pattern][];
  /** The first entry whose `question` matches describes the passages that can answer it. */
  answerTypes: [question: RegExp, answer: RegExp][];
  lengthInstructions: InstructionPattern[];
  languageInstructions: InstructionPattern[];
}
