import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const DUTCH: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "nl",
  functionWords: `aan als bij dat de deze die dit door een en er had hebben heeft het hoe hoeveel in is kan met naar
    niet of om ook op over te tot uit van voor waar waarom wanneer waren was wat we welke werd werden wie worden
    wordt zijn`,
  confirmationPhrases: "ja, prima, akkoord, ga door, ga je gang, ga verder",
  courtesyPhrases: "graag, bedankt, dank je, dank je wel",
  greetingPhrases: "hallo, hoi, goedemorgen",
  languagePrepositions: "in het",
  requestVerbs: "vergelijk",
  politenessMarkers: "graag",
  commandVerbs: "antwoord|schrijf",
  commandObjects: "het (?:rapport|verslag)",
  upperBounds: "hoogstens",
  lowerBounds: "minstens",
  approximations: "ongeveer",
  wordNouns: "woorden",
  commandPrepositions: "in",
  lengthPrepositions: "in",
  questionWords: "wanneer|waar|hoeveel|hoe (?:hoog|lang|oud|groot)",
  conjunctions: "en",
  singleFactQuestions: "^¿?(?:wanneer|waar|hoeveel|hoe (?:hoog|lang|oud|groot)) ",
};
