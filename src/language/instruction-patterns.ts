// The grammar of instructions in a request, shared by all languages. The profiles supply its vocabulary.
import { CLAUSE_END, CLAUSE_START } from "./clause-boundaries.ts";
import { joinAlternatives, joinPatternLines, mergePatterns, mergePhrases, PROFILES } from "./registry.ts";

const compilePattern = (source: string, flags = "giu"): RegExp => new RegExp(joinPatternLines(source), flags);

const PLEASE = mergePatterns("politenessMarkers");
const OUTPUT = mergePatterns("outputNouns");
const WRITE = mergePatterns("commandVerbs");
const OBJECT = mergePatterns("commandObjects");
/** The start of an instruction, such as "Please write the report" or "The answer must be". */
const COMMAND = `(?:${CLAUSE_START}(?:and )?(?:${PLEASE},? |(?:can|could) you (?:please )?)?
  (?:${WRITE}(?: me)?(?: ${OBJECT})?|(?:i (?:want|need|would like) )?${OBJECT}(?: (?:should|must) be(?: written)?)?)|
  (?<= )and (?:answer|reply|respond|${WRITE} ${OBJECT}))(?: ${PLEASE}| only)? `;

const AT_MOST = mergePatterns("upperBounds");
const AT_LEAST = mergePatterns("lowerBounds");
const ABOUT = mergePatterns("approximations");
const WORD_NOUN = mergePatterns("wordNouns");
export const NUMBER_WORDS = new Map(
  Object.entries({ ten: 10, twenty: 20, thirty: 30, forty: 40, fifty: 50, hundred: 100, thousand: 1000 }),
);
const NUMBER = String.raw`(?:\d{1,2}[,. ]\d{3}|\d{1,5}|(?:a |one )?(?:${[...NUMBER_WORDS.keys()].join("|")}))`;
const QUANTITY = `(?:(?:(?<atMost>${AT_MOST})|(?<atLeast>${AT_LEAST})|${ABOUT}) |~)?
  (?:(?<from>${NUMBER})(?: ?[–-] ?| to | and ))?(?<count>${NUMBER})`;
const WORD_COUNT = String.raw`${QUANTITY} ${WORD_NOUN}
  (?: long)?(?:,? (?<orLess>or (?:less|fewer)|max(?:imum)?|at most|tops)| (?<orMore>or more|minimum))?(?!\p{L})`;
const CONTINUATION = String.raw`(?:${CLAUSE_END}|(?= (?:how|why|what|who|when|where|whether|the|about|on|and|in|${PLEASE})\b))`;

const LENGTH_INSTRUCTIONS = PROFILES.flatMap(({ lengthInstructions }) => lengthInstructions);
const LANGUAGE_INSTRUCTIONS = PROFILES.flatMap(({ languageInstructions }) => languageInstructions);

/** A word count is an instruction only in these positions. In "How long does it take to read 500 words?" it is the subject. */
export const LENGTH_PATTERNS = [
  `${COMMAND}(?:${mergePatterns("commandPrepositions")} )?${WORD_COUNT}`,
  `${CLAUSE_START}(?:length: )?${WORD_COUNT}(?: ${PLEASE})?${CLAUSE_END}`,
  String.raw`(?<!\p{L}|\b(?:are|is|there|told|written|said|pages|characters|letters|tokens) )
    (?:${mergePatterns("lengthPrepositions")}|(?=within))(?: |(?=within))${WORD_COUNT}${CONTINUATION}`,
  `(?<=${OUTPUT} )(?:of|with) ${WORD_COUNT}`,
  String.raw`(?<=(?:^|\b(?:write|give|provide|need|want|like)(?: me)? )(?:an? )?)${QUANTITY}[ -]words?(?= ${OUTPUT}\b)`,
  ...LENGTH_INSTRUCTIONS.map(({ pattern }) => pattern),
].map((source) => compilePattern(source));

const LANGUAGE_PREPOSITION = joinAlternatives(
  mergePhrases("languagePrepositions").sort((first, second) => second.length - first.length),
);
const IN_LANGUAGE = String.raw`${LANGUAGE_PREPOSITION} (?<name>\p{L}+)`;
/** In "the subjunctive in Spanish" the language is the subject, so each pattern requires a command or a separate clause. */
export const LANGUAGE_PATTERNS = [
  `${COMMAND}(?:\\0 )?${IN_LANGUAGE}(?: only)?${CONTINUATION}`,
  String.raw`(?<=[.!?,;(\n\0] {0,2})(?:and )?${IN_LANGUAGE}(?= {0,2}(?:$|[.!?)\n\0]))`,
  `(?<= |^)${IN_LANGUAGE}(?:,? ${PLEASE}|(?=,? (?:and )?\\0))`,
  String.raw`(?<=\b(?:explain|describe|summari[sz]e|tell me|(?:write|give me) an? (?:\0 )?${OUTPUT}) )${IN_LANGUAGE}${CONTINUATION}`,
  String.raw`(?<= )in (?<name>\p{L}+)(?=\.?$)(?<=\bwrite an? (?:\S+ )?${OUTPUT} (?:on|about) [^.?\n]{1,200})`,
  String.raw`${CLAUSE_START}(?:${OUTPUT} )?language: (?<name>\p{L}+)`,
  ...LANGUAGE_INSTRUCTIONS.map(({ pattern }) => pattern),
].map((source) => compilePattern(source));

// The patterns are compiled on first use, which is slow. These cheap tests skip them for most questions.
export const LENGTH_HINT = compilePattern(
  joinAlternatives([`[ -](?:word|${WORD_NOUN})`, ...LENGTH_INSTRUCTIONS.map(({ hint }) => hint)]),
  "i",
);
export const LANGUAGE_HINT = compilePattern(
  joinAlternatives([
    String.raw`\b(?:${LANGUAGE_PREPOSITION}|language:) `,
    ...LANGUAGE_INSTRUCTIONS.map(({ hint }) => hint),
  ]),
  "i",
);

export const ADJACENT_MARKERS = compilePattern(String.raw`\0(?:[ ,，]{0,3}(?:and |${PLEASE})?\0|,? ${PLEASE})*`);

export const REQUEST_SENTENCE = compilePattern(
  String.raw`[?？؟]$|^(?:${mergePatterns("requestPrefixes")}|
    (?:(?:so|now|anyway),? )?${mergePatterns("requestVerbs")}(?!\p{L}))`,
  "iu",
);
