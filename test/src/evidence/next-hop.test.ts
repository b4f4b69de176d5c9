import { expect, test } from "vitest";
import { createNextHopQuestion } from "../../../src/evidence/next-hop.ts";

const SENTENCE = "The state where Pune lies is Maharashtra.";

test.each([
  ["Who governs the state where Pune lies?", "Who governs Maharashtra?"],
  ["When was the state where Pune lies founded?", "When was Maharashtra founded?"],
  ["What is the capital of the state where Pune lies?", "What is the capital of Maharashtra?"],
])("%s continues as %s", (question, expected) => {
  expect(createNextHopQuestion(question, SENTENCE, "Maharashtra")).toBe(expected);
});

test.each([
  ["What is the state where Pune lies?", SENTENCE, "Maharashtra"],
  ["What is the name of the state where Pune lies?", SENTENCE, "Maharashtra"],
  ["In which state does Pune lie?", SENTENCE, "Maharashtra"],
  ["Who governs the state where Pune lies?", SENTENCE, undefined],
  ["What city is the capital of France?", "The capital of France is Paris.", "Paris"],
])("%s has no further hop", (question, sentence, name) => {
  expect(createNextHopQuestion(question, sentence, name)).toBeUndefined();
});
