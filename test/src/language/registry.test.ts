import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { INSTRUCTION_LOCALES } from "../../../src/language/language-names.ts";
import { NEUTRAL_PROFILE } from "../../../src/language/profiles/neutral.ts";
import { getLanguageProfile, mergePatterns, PROFILES, splitPhraseList } from "../../../src/language/registry.ts";

test("every profile file is registered under its language code", () => {
  const fileNames = readdirSync(new URL("../../../src/language/profiles", import.meta.url));
  expect(["neutral.ts", ...PROFILES.map(({ code }) => `${code}.ts`)].sort()).toEqual(fileNames.sort());
});

test("an unregistered language has the neutral profile", () => {
  expect(getLanguageProfile("yo")).toBe(NEUTRAL_PROFILE);
  expect(getLanguageProfile("de").code).toBe("de");
});

test("a profile lists either twelve months or none", () => {
  for (const { code, monthNames } of PROFILES) expect([0, 12], code).toContain(splitPhraseList(monthNames).length);
});

test("a merged pattern matches every language, and empty fields add no empty alternative", () => {
  const connective = new RegExp(`^${mergePatterns("connectives")}`, "i");
  const inputs = ["As a result, x", "Toutefois, x", "然而，x", "x"];
  expect(inputs.map((input) => connective.exec(input)?.[0])).toEqual([
    "As a result, ",
    "Toutefois, ",
    "然而，",
    undefined,
  ]);
});

test("INSTRUCTION_LOCALES lists the profiles that have language instructions", () => {
  const profiles = PROFILES.filter(
    (profile) => profile.languagePrepositions || profile.languageInstructions.length > 0,
  );
  expect(INSTRUCTION_LOCALES).toEqual(profiles.map(({ code }) => code));
});
