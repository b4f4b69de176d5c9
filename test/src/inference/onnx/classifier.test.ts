import { describe, expect, test } from "vitest";
import { ClassifierThread } from "../../../../src/inference/classifier-thread.ts";
import { createTempDirectory } from "../../../support/test-environment.ts";
import { createTinyModel, WORDS } from "../../../support/tiny-model.ts";

const LABELS = ["contradiction", "entailment"];
const createText = (wordCount) =>
  Array.from({ length: wordCount }, (_, index) => WORDS[(index * 3 + wordCount) % WORDS.length]).join(" ");
const startClassifier = (files) => new ClassifierThread({ directory: createTempDirectory(files) });

describe.each([
  ["bert", "F32"],
  ["xlm-roberta", "F32"],
  ["deberta-v2", "F32"],
  ["deberta-v2", "F16"],
])("%s with %s weights", (modelType, dtype) => {
  const files = createTinyModel({ modelType, dtype, labels: LABELS });

  test("padded batches give each pair the logits that it has alone, in input order", async () => {
    await using classifier = startClassifier(files);
    const pairs = [40, 1, 300, 7, 0, 90, 2].map((wordCount) => ["the tower", createText(wordCount)]);
    const singleResults = (await Promise.all(pairs.map((pair) => classifier.classify([pair])))).flat();
    expect(new Set(singleResults.map(({ entailment }) => entailment.toFixed(3))).size).toBe(pairs.length);
    expect(await classifier.classify(pairs)).toEqual(
      singleResults.map((logits) =>
        Object.fromEntries(LABELS.map((label) => [label, expect.closeTo(logits[label], 1)])),
      ),
    );
  });

  test("word order changes the logits, and text after 512 tokens does not", async () => {
    await using classifier = startClassifier(files);
    const longText = createText(600);
    const texts = ["red lamp ferry", "ferry lamp red", `${longText} red`, `${longText} lamp ferry`];
    const results = await classifier.classify(texts.map((text) => ["the tower", text]));
    expect(results[0].entailment).not.toBeCloseTo(results[1].entailment, 3);
    expect(results[2]).toEqual(results[3]);
  });
});

test("weights that produce NaN are an error", async () => {
  const files = createTinyModel();
  const weights = files["model.safetensors"];
  weights.writeFloatLE(Number.NaN, weights.length - 4);
  await using classifier = startClassifier(files);
  await expect(classifier.classify([["the", "tower"]])).rejects.toThrow("not finite");
});
