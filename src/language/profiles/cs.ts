import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const CZECH: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "cs",
  functionWords: "a by byl byla co do jak jaká jaké jaký je jsou kde kdo kdy kolik na o od pro proč s se to v z že",
};
