import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const GERMAN: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "de",
  hasStopWords: true,
  functionWords: `aber als am auch auf aus bei das dass dem den der des die durch ein eine einem einen einer eines er
    es für gibt hat haben im in ist mit nach nicht oder sich sie sind über und vom von wann war waren warum was
    welche welcher wer werden wie wird wo wurde wurden zu zum zur`,
  abbreviationsBeforeName: "z.b bzw",
  abbreviationsBeforeNumber: "nr",
  finalAbbreviations: "mio mrd",
  sentenceOpeners: "Der Die Das Er Sie Es",
  ambiguousMonthNames: "mai august",
  confirmationPhrases: "ja, jawohl, genau, gerne, klar, weiter, mach weiter, leg los, einverstanden",
  courtesyPhrases: "bitte, danke, vielen dank",
  greetingPhrases: "hallo, guten tag, guten morgen, wie geht s",
  languagePrepositions: "auf",
  ordinalNouns: `(?:Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember|Jahrhundert|
    Platz)s?`,
  negationCues: String.raw`\b(?:nicht|kein\w*|nie)\b`,
  hedges: "rund|etwa",
  requestVerbs: "bitte|erkläre|vergleiche",
  politenessMarkers: "bitte",
  commandVerbs: "schreibe?|schreiben sie|antworte|antworten sie",
  commandObjects: "den bericht",
  upperBounds: "höchstens",
  lowerBounds: "mindestens",
  approximations: String.raw`etwa|ca\.`,
  wordNouns: "wörtern?|worten?",
  commandPrepositions: "in|mit",
  lengthPrepositions: "in",
  monthNames: "januar, februar, märz, april, mai, juni, juli, august, september, oktober, november, dezember",
  scaleWords: [
    [1e12, "billionen"],
    [1e9, "milliarden?|mrd\\.?"],
    [1e6, "million(?:en)?|mio\\.?"],
    [1e3, "tausend"],
  ],
  questionWords: "wer|wann|wo|wie (?:viele?|hoch|lange?|alt|groß|weit)",
  conjunctions: "und",
  singleFactQuestions: "^¿?(?:wer|wann|wo|wie (?:viele?|hoch|lange?|alt|groß|weit)) ",
};
