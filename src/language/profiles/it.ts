import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const ITALIAN: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "it",
  hasStopWords: true,
  functionWords: `che chi come con cosa da dei del della delle di dove e è gli ha il in la le nel nella per perché
    qual quale quali quando si sono un una`,
  ordinalSuffixes: "o",
  confirmationPhrases: "sì, certo, va bene, vai, procedi",
  courtesyPhrases: "grazie",
  greetingPhrases: "ciao, buongiorno",
  languagePrepositions: "in",
  hedges: "circa",
  requestVerbs: "spiega",
  politenessMarkers: "per favore",
  commandVerbs: "rispondi|scrivi",
  commandObjects: "il rapporto",
  upperBounds: "al massimo",
  lowerBounds: "almeno",
  approximations: "circa",
  wordNouns: "parole",
  commandPrepositions: "in",
  lengthPrepositions: "in",
  monthNames: `gennaio, febbraio, marzo, aprile, maggio, giugno, luglio, agosto, settembre, ottobre, novembre,
    dicembre`,
  scaleWords: [
    [1e9, "miliard[io]"],
    [1e6, "milion[ie]"],
  ],
  questionWords: "chi|quando|dove|quant[oaie]",
  conjunctions: "e",
  singleFactQuestions: "^¿?(?:chi|quando|dove|quant[oaie]) ",
};
