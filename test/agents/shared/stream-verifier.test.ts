import { setImmediate } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { createStreamVerifier } from "../../../agents/shared/stream-verifier.ts";
import { verifyReply } from "../../../agents/shared/verify-reply.ts";
import { createPassage, createScope } from "../../src/evidence/fixtures.ts";

const SUPPORTED = ["The lamp burned paraffin until 1923.", "The ferry began in 1955."];
const UNSUPPORTED = ["Bananas ripen quickly.", "Plums keep for months.", "Terns dive for fish."];
const pool = [createPassage(SUPPORTED.join(" "))];
const verifyAgainstPool = (text) => verifyReply({ text }, [pool], createScope(pool));

function createFixture(verifyText = verifyAgainstPool) {
  const drafts = [];
  const verifier = createStreamVerifier(verifyText, (text) => drafts.push(text));
  /** Streams `sentences` word by word, then the first word of another sentence. */
  async function streamSentences(sentences) {
    const words = [...sentences, "Then"].join(" ").split(" ");
    for (const index of words.keys()) {
      verifier.onText(words.slice(0, index + 1).join(" "));
      await setImmediate();
    }
  }
  return { verifier, drafts, streamSentences };
}

test("each draft contains only the complete sentences that have passed", async () => {
  const { drafts, streamSentences } = createFixture();
  await streamSentences([SUPPORTED[0], UNSUPPORTED[0], SUPPORTED[1]]);
  expect(drafts).toEqual([SUPPORTED[0], SUPPORTED.join(" ")]);
});

test.each([
  ["three consecutive failures", [SUPPORTED[0], ...UNSUPPORTED], true],
  ["three repetitions", Array(4).fill(SUPPORTED[0]), true],
  ["two consecutive failures", [SUPPORTED[0], ...UNSUPPORTED.slice(1)], false],
  ["three failures around a supported sentence", UNSUPPORTED.toSpliced(2, 0, SUPPORTED[0]), false],
  ["a table", ["| Fruit | Note |\n", ...UNSUPPORTED], false],
])("isExhausted after %s", async (_, sentences, expected) => {
  const { verifier, streamSentences } = createFixture();
  await streamSentences(sentences);
  expect(verifier.isExhausted()).toBe(expected);
});

test("the failures of one attempt do not stop its retry", async () => {
  const { verifier, drafts, streamSentences } = createFixture();
  await streamSentences(UNSUPPORTED);
  verifier.onText("The");
  expect(verifier.isExhausted()).toBe(false);
  await streamSentences([SUPPORTED[0]]);
  expect(drafts).toEqual([SUPPORTED[0]]);
});

test("an error in verifyText ends the verification without stopping the stream", async () => {
  const verifyText = vi.fn().mockRejectedValue(new Error("inference failure"));
  const { verifier, drafts, streamSentences } = createFixture(verifyText);
  await streamSentences(UNSUPPORTED);
  expect([verifier.isExhausted(), drafts, verifyText.mock.calls.length]).toEqual([false, [], 1]);
});
