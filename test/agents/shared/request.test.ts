import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createTitle, isAssent, parseRequest, removeAssent } from "../../../agents/shared/request.ts";
import { estimateTokens, truncateMiddleToTokens } from "../../../src/text/tokens.ts";

const PROPERTY_OPTIONS = { seed: 7, numRuns: 150 };

test.each([
  ["Explain tides in at most 50 words", "Explain tides", undefined, [0, 50]],
  ["In 100 words, what are tides?", "what are tides?", undefined, [80, 120]],
  ["Explain in fifty words or fewer how tides work.", "Explain how tides work.", undefined, [0, 50]],
  ["What are tides? (max. 50 words)", "What are tides?", undefined, [0, 50]],
  ["What are tides? Keep it under 1,000 words, please.", "What are tides?", undefined, [0, 1000]],
  ["What are tides? 200-300 words.", "What are tides?", undefined, [200, 300]],
  ["Write a 500-word report on tides in French", "Write a report on tides", "fr", [400, 600]],
  ["Write a report of at least 500 words on tides", "Write a report on tides", undefined, [500, 600]],
  ["What are tides? Write the report in Spanish.", "What are tides?", "es", undefined],
  ["Answer in Dutch: what are tides?", "what are tides?", "nl", undefined],
  ["Explain tides, in German", "Explain tides", "de", undefined],
  ["What are tides? Answer in Spanish and in at most 50 words.", "What are tides?", "es", [0, 50]],
  ["What are tides? Answer in 50 words in Spanish.", "What are tides?", "es", [40, 60]],
  ["Was sind Gezeiten? Antworte auf Englisch, in höchstens 80 Wörtern.", "Was sind Gezeiten?", "en", [0, 80]],
  ["Co to są pływy? Odpowiedz po angielsku.", "Co to są pływy?", "en", undefined],
  ["什么是潮汐？请用英文回答，200字以内。", "什么是潮汐？", "en", [0, 200]],
])("parses the instructions in %j", (input, expectedText, expectedLanguage, expectedRange) => {
  const { text, language, length } = parseRequest(input);
  expect([text, language, length && [length.minWords, length.maxWords]]).toEqual([
    expectedText,
    expectedLanguage,
    expectedRange,
  ]);
});

test.each([
  "How long does it take to read 500 words?",
  "How many pages are in 500 words?",
  "Which speech had about 272 words?",
  "Explain the subjunctive in Spanish",
  "In Spanish, what does tapa mean?",
  "How do I learn to read and write in Japanese?",
  "Write a report on women in French politics",
  'Who wrote "Life in 100 words"?',
  "Hello Kitty",
  '"Hello"',
  "Go",
])("treats %j as a subject", (input) => {
  expect(parseRequest(input)).toEqual({ text: input, subject: input, isSmallTalk: false });
});

test("recognizes assent and small talk", () => {
  const assents = ["yes, go ahead", "Ja, bitte!", "oui, vas-y", "Sí, adelante", "tak", "好的，继续", "OK 👍"];
  expect(assents.filter((text) => !isAssent(text))).toEqual([]);
  expect(["no", "yes, but shorter", "the ship", "Go", "2"].filter(isAssent)).toEqual([]);
  expect(removeAssent("yes, the ship")).toBe("the ship");
  const greetings = ["hello there, thanks!", "Hi! How are you?", "¡Hola! ¿Qué tal?", "你好", "Answer in French."];
  expect(greetings.filter((text) => !parseRequest(text).isSmallTalk)).toEqual([]);
});

test("a question that refers to the background keeps the sentence that names its subject", () => {
  const { subject } = parseRequest(
    `We will visit Varnholm Lighthouse. ${"The trip is long. ".repeat(40)}How tall is it?`,
  );
  expect(subject).toBe("We will visit Varnholm Lighthouse. How tall is it?");
});

test("property: the question and the instructions are found at any position in the background", async () => {
  const background = fc.array(
    fc.constantFrom("Our club meets on most weekends of the year.", "The budget was approved after a long debate."),
    { minLength: 12, maxLength: 80 },
  );
  const questions = fc.constantFrom(
    "How tall is Varnholm Lighthouse?",
    "Compare the Tern with the Petrel.",
    "Who pays if the task is late?",
  );
  const wordCounts = fc.integer({ min: 10, max: 10_000 });
  await fc.assert(
    fc.property(
      background,
      questions,
      wordCounts,
      fc.nat(),
      fc.nat(),
      (sentences, question, maxWords, first, second) => {
        const input = sentences
          .toSpliced(first % (sentences.length + 1), 0, question)
          .toSpliced(second % (sentences.length + 2), 0, `Answer in Polish, in at most ${maxWords} words.`);
        const { text, ...request } = parseRequest(input.join(" "));
        expect(request).toMatchObject({ subject: question, language: "pl", length: { maxWords }, isSmallTalk: false });
        expect(text).toBe(input.filter((sentence) => !sentence.startsWith("Answer")).join(" "));
        expect(createTitle(text, 200)).toBe(question);
      },
    ),
    PROPERTY_OPTIONS,
  );
});

test("property: arbitrary text is parsed and truncated within its limits", async () => {
  const fragments = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom(" in 50 words", ". ", "?", "\n", " in Dutch"),
  );
  await fc.assert(
    fc.property(fc.array(fragments, { maxLength: 60, size: "max" }), fc.nat(100), (parts, maxTokens) => {
      const input = parts.join("");
      const { text, language, length } = parseRequest(input);
      expect(text).not.toContain("\0");
      expect(text === input).toBe(!language && !length);
      expect(createTitle(text, 200).length).toBeLessThanOrEqual(200);
      const truncated = truncateMiddleToTokens(input, maxTokens);
      expect(estimateTokens(truncated)).toBeLessThanOrEqual(maxTokens);
      expect(truncated.isWellFormed()).toBe(true);
    }),
    PROPERTY_OPTIONS,
  );
});
