import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const ARABIC: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "ar",
  confirmationPhrases: "نعم",
  greetingPhrases: "مرحبا",
};
