import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const NORWEGIAN: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "no",
  functionWords: `at av ble de den det en er et for fra har hva hvem hvilke hvor hvordan hvorfor i ikke med når og om
    på som til`,
};
