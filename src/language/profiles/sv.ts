import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const SWEDISH: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "sv",
  functionWords: `att av de den det en ett från för har hur i inte med när och om på som till vad var varför vem
    vilka vilken är`,
  confirmationPhrases: "ja",
  greetingPhrases: "hej",
};
