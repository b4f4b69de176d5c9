import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const FRENCH: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "fr",
  hasStopWords: true,
  functionWords: `au aux avec ce ces cette combien comment dans de des du elle en est et été il ils l d la le les
    leur ont ou où par pas pour pourquoi qu quand que quel quelle quelles quels qui sa se ses son sont sur un une à`,
  abbreviationsBeforeName: "mme",
  ordinalSuffixes: "e er re ère ème",
  ambiguousMonthNames: "mars mai",
  confirmationPhrases: "oui, d accord, vas y, allez y, bien sûr",
  courtesyPhrases: "merci, merci beaucoup, s il vous plaît, s il te plaît",
  greetingPhrases: "bonjour, bonsoir, salut, ça va",
  languagePrepositions: "en",
  negationCues: String.raw`\b(?:pas|jamais)\b`,
  hedges: "environ",
  connectives: String.raw`(?:cependant|toutefois)\s*,\s*`,
  requestVerbs: "expliquez?",
  politenessMarkers: "s['’]il (?:te|vous) pla[iî]t",
  commandVerbs: "réponds|répondez|écris|rédigez?",
  commandObjects: "le rapport",
  upperBounds: "au plus|moins de",
  lowerBounds: "au moins",
  approximations: "environ",
  wordNouns: "mots",
  commandPrepositions: "en",
  lengthPrepositions: "en",
  monthNames: "janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre",
  scaleWords: [
    [1e9, "milliards?"],
    [1e6, "millions?"],
  ],
  questionWords: "qui|quand|où|combien|en quelle année",
  conjunctions: "et",
  singleFactQuestions: "^¿?(?:qui|quand|où|combien|en quelle année) ",
};
