import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const POLISH: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "pl",
  functionWords: `a ale by był była było co czy czym dla dlaczego do gdzie i ile jak jaka jaki jakie jest kiedy kim
    kto która które który ma na nie o od on oraz po przez roku się są to w z za ze że`,
  confirmationPhrases: "tak, dobrze, jasne, kontynuuj",
  courtesyPhrases: "proszę, dziękuję, dzięki",
  greetingPhrases: "cześć, dzień dobry",
  languagePrepositions: "po",
  requestVerbs: "wyjaśnij",
  politenessMarkers: "proszę",
  commandVerbs: "odpowiedz|napisz",
  commandObjects: "raport",
  upperBounds: "maksymalnie",
  lowerBounds: "co najmniej",
  approximations: "około",
  wordNouns: "słów|słowach",
  commandPrepositions: "w",
  lengthPrepositions: "w",
};
