import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const PORTUGUESE: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "pt",
  hasStopWords: true,
  functionWords: `ao as com como da das de do dos e é em foi na no não o onde os para por quais qual quando que quem
    são se um uma`,
  abbreviationsBeforeName: "sr sra",
  ordinalSuffixes: "o",
  ambiguousMonthNames: "março",
  confirmationPhrases: "sim, pode, pode ser, pode continuar",
  courtesyPhrases: "obrigado, obrigada, por favor",
  greetingPhrases: "olá, bom dia, tudo bem",
  languagePrepositions: "em",
  negationCues: String.raw`\bnunca\b`,
  requestVerbs: "explica",
  politenessMarkers: "por favor",
  commandVerbs: "responde|responda|escreva",
  commandObjects: "o relatório",
  upperBounds: "(?:no )?m[aá]ximo(?: de)?|menos de",
  lowerBounds: "pelo menos",
  approximations: "cerca de",
  wordNouns: "palavras",
  commandPrepositions: "em",
  lengthPrepositions: "em",
  monthNames: "janeiro, fevereiro, março, abril, maio, junho, julho, agosto, setembro, outubro, novembro, dezembro",
  scaleWords: [[1e6, "milh(?:ão|ões)"]],
  questionWords: "quem|quando|onde|quant[oa]s?",
  conjunctions: "e",
  singleFactQuestions: "^¿?(?:quem|quando|onde|quant[oa]s?) ",
};
