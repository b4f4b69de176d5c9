import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const ROMANIAN: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "ro",
  functionWords: "a are care ce cine cu cum când cât de din este fost la o pe pentru sunt un unde în și",
};
