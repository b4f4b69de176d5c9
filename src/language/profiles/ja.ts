import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const JAPANESE: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "ja",
  confirmationPhrases: "はい, お願いします",
  courtesyPhrases: "ありがとう, ありがとうございます",
  greetingPhrases: "こんにちは",
  negationCues: "ではない|ません|なかった",
  connectives: String.raw`(?:しかし|また|さらに|そのため)[，、,]\s*`,
  followUpCues: "それ|その",
};
