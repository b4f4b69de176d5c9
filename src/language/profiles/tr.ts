import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const TURKISH: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "tr",
  functionWords: "bir bu da de hangi için ile kadar kaç kim kimdir mi mı nasıl ne neden nedir nelerdir nerede ve",
  confirmationPhrases: "evet, tamam",
  greetingPhrases: "merhaba",
};
