import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const HUNGARIAN: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "hu",
  functionWords: "a az egy hogy hogyan hol is ki mennyi mi mikor milyen miért nem van volt és",
};
