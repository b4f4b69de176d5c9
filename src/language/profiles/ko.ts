import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const KOREAN: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "ko",
  confirmationPhrases: "네, 예",
  courtesyPhrases: "감사합니다",
  greetingPhrases: "안녕하세요",
};
