import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const SPANISH: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "es",
  hasStopWords: true,
  functionWords: `al como cómo con cuál cuáles cuándo cuántos de del dónde el en es esta este fue fueron la las lo
    los más para por que qué quién se son su sus un una y`,
  abbreviationsBeforeName: "sr sra",
  ordinalSuffixes: "o",
  ambiguousMonthNames: "mayo julio",
  confirmationPhrases: "sí, claro, vale, adelante, de acuerdo",
  courtesyPhrases: "gracias, muchas gracias, por favor",
  greetingPhrases: "hola, buenos días, buenas tardes, qué tal, cómo estás",
  languagePrepositions: "en",
  negationCues: String.raw`\bnunca\b`,
  connectives: String.raw`(?:sin embargo|además)\s*,\s*`,
  requestVerbs: "explica",
  politenessMarkers: "por favor",
  commandVerbs: "responde|responda|escribe",
  commandObjects: "el informe",
  upperBounds: "(?:un |como )?m[aá]ximo(?: de)?|menos de",
  lowerBounds: "al menos",
  approximations: "unas",
  wordNouns: "palabras",
  commandPrepositions: "en",
  lengthPrepositions: "en",
  monthNames: "enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre",
  scaleWords: [
    [1e9, "mil millones"],
    [1e6, "millones|millón"],
  ],
  questionWords: "quién|cuándo|dónde|cuánt[oa]s?",
  conjunctions: "y",
  singleFactQuestions: "^¿?(?:quién|cuándo|dónde|cuánt[oa]s?) ",
};
