import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const FINNISH: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "fi",
  functionWords: "ei että ja kuinka kuka mikä miksi milloin missä miten mitkä mitä myös oli on ovat se",
};
