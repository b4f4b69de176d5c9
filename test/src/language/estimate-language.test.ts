import { expect, test } from "vitest";
import { estimateLanguage, isOtherLanguage } from "../../../src/language/estimate-language.ts";
import { parseLanguageCode } from "../../../src/language/language-names.ts";

test("estimates languages and parses language codes", () => {
  const questions = [
    "How tall is it?",
    "Wie hoch ist der Turm?",
    "Varnholm 灯塔有多高？",
    "灯台の高さは？",
    "Rio de Janeiro",
  ];
  expect(questions.map(estimateLanguage)).toEqual(["en", "de", "zh", "ja", undefined]);
  expect(["German", "deutsch", "zh-CN", "Klingon"].map(parseLanguageCode)).toEqual(["de", "de", "zh", undefined]);
});

test("isOtherLanguage distinguishes English from expected Dutch", () => {
  expect(
    ["The tower is 47 metres tall.", "De toren is 47 meter hoog."].map((text) => isOtherLanguage("nl", text)),
  ).toEqual([true, false]);
});
