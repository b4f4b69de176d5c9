import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const RUSSIAN: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "ru",
  confirmationPhrases: "да, давай, хорошо, продолжай",
  courtesyPhrases: "спасибо, пожалуйста",
  greetingPhrases: "привет, здравствуйте",
};
