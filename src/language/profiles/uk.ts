import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const UKRAINIAN: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "uk",
  confirmationPhrases: "так",
};
