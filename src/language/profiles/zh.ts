import { CLAUSE_END, CLAUSE_START } from "../clause-boundaries.ts";
import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

export const CHINESE: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "zh",
  confirmationPhrases: "是, 是的, 好, 好的, 对, 可以, 继续, 请继续",
  courtesyPhrases: "谢谢",
  greetingPhrases: "你好, 您好",
  negationCues: "没有|并非|并不|不是|不会|不能|从未|未能|无法",
  singleFactQuestions: "谁|什么时候|哪一?年|多少|多高",
  hedges: "[约約近]|超过$",
  signposts: "如下|以下",
  connectives: String.raw`(?:然而|但是|不过|此外|因此|另外|同时)[，、,]\s*`,
  followUpCues: "[他她它那这]",
  requestPrefixes: "请",
  scaleWords: [
    [1e12, "万亿|萬億|兆"],
    [1e8, "[亿億]"],
    [1e7, "千[万萬]"],
    [1e6, "百[万萬]"],
    [1e4, "[万萬]"],
    [1e3, "千(?![米克瓦])"],
  ],
  lengthInstructions: [
    {
      hint: "字",
      pattern: String.raw`(?:请?用|(?<atMost>不超过)|${CLAUSE_START})(?<count>\d{2,5})(?:字|文字)
        (?:(?<orLess>以内)で?|左右|${CLAUSE_END})`,
    },
  ],
  languageInstructions: [
    { hint: "用", pattern: String.raw`请?用(?<name>\p{sc=Han}{1,4}[文语])(?:回答|撰写|写)(?:报告)?` },
  ],
};
