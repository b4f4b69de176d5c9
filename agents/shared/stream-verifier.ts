import { listClaims } from "../../src/report/render/layout.ts";
import { splitSentences } from "../../src/text/sentences.ts";
import type { VerifiedText } from "./verify-reply.ts";

const MAX_CONSECUTIVE_FAILURES = 3;

export interface StreamVerifier {
  onText(text: string): void;
  /** True once several sentences in a row have added nothing, which shows that the evidence is exhausted. */
  isExhausted(): boolean;
}

/** The state of one attempt at a reply. */
interface Progress {
  /** The complete sentences that were last passed to `verifyText`. */
  submittedText: string;
  sentenceCount: number;
  lastPassedIndex: number;
  passedCount: number;
  isVerifying: boolean;
  isExhausted: boolean;
}

const createProgress = (): Progress => ({
  submittedText: "",
  sentenceCount: 0,
  lastPassedIndex: 0,
  passedCount: 0,
  isVerifying: false,
  isExhausted: false,
});

/**
 * Verifies a reply sentence by sentence while it streams. The entailment checker caches its results, so the
 * verification of the whole reply repeats no work. `onVerified` receives the text that has passed so far.
 */
export function createStreamVerifier(
  verifyText: (text: string) => Promise<VerifiedText>,
  onVerified: (text: string) => void,
): StreamVerifier {
  let progress = createProgress();
  async function verifySentences(text: string, attempt: Progress): Promise<void> {
    const texts = listClaims((await verifyText(text)).parts).map((claim) => claim.text);
    if (texts.length > attempt.passedCount) {
      [attempt.lastPassedIndex, attempt.passedCount] = [attempt.sentenceCount, texts.length];
      onVerified(texts.join(" "));
    }
    attempt.isExhausted = attempt.sentenceCount - attempt.lastPassedIndex >= MAX_CONSECUTIVE_FAILURES;
    attempt.isVerifying = false;
  }
  return {
    isExhausted: () => progress.isExhausted,
    onText(text) {
      // A retried request streams from the start, and the failures of the previous attempt must not stop it.
      if (!text.startsWith(progress.submittedText)) progress = createProgress();
      // Tables and code blocks have no sentences to count.
      if (progress.isVerifying || /\||```/.test(text)) return;
      const sentences = splitSentences(text);
      if (sentences.length - 1 <= progress.sentenceCount) return;
      progress.submittedText = text.slice(0, text.lastIndexOf(sentences.at(-1) ?? ""));
      [progress.sentenceCount, progress.isVerifying] = [sentences.length - 1, true];
      // The verification of the whole reply reports the same failure.
      verifySentences(progress.submittedText, progress).catch(() => {});
    },
  };
}
