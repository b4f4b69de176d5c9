import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const DANISH: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "da",
  functionWords: `af at blev de den det en er et for fra har hvad hvem hvilke hvor hvordan hvorfor hvornår i ikke med
    og om på som til`,
};
