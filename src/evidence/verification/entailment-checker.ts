import { stripFootnotes } from "../../text/sanitize.ts";
import { splitSentences } from "../../text/sentences.ts";
import { foldText } from "../../text/terms.ts";
import type { PairScorer, Quote, TextPair } from "../../types.ts";
import { selectLanguageGroup } from "../language-group.ts";

export interface EntailmentRequest {
  claim: string;
  /** Set if the claim is a table row. */
  cells?: string[];
  premise: Quote[];
}

export interface EntailmentChecker {
  /** Returns, for each request, the probability that its premise entails its claim. */
  check(requests: EntailmentRequest[], language: string | undefined): Promise<number[]>;
}

/** Keeps the signs and separators that change a figure, and a question mark. */
const normalizeWording = (text: string): string =>
  ` ${(foldText(stripFootnotes(text)).match(/[\p{L}\p{M}]+|[-−$€£]?\d+(?:[.,]\d+)*%?|[?？]/gu) ?? []).join(" ")} `;

/**
 * A part of a sentence can say the opposite of the whole, so a claim must be whole sentences or end where one
 * continues with ", and" or "and" and a verb. A table row must take all its cells from one sentence or its title.
 */
function matchesWording({ claim, cells, premise }: EntailmentRequest): boolean {
  const wording = normalizeWording(claim);
  return premise.some(({ text, passage }) => {
    const sentences = text.split("\n").flatMap(splitSentences);
    if (cells)
      return sentences.some((sentence) =>
        cells.every((cell) => normalizeWording(`${passage.source.title} ${sentence}`).includes(normalizeWording(cell))),
      );
    const clauses = sentences.map(
      (sentence) => sentence.split(/, and | and (?=(?:was|were|is|are|has|had) )/)[0] ?? "",
    );
    return [text, ...sentences, ...clauses].some((candidate) => normalizeWording(candidate) === wording);
  });
}

/** Accepts only the source's own wording. */
export const lexicalEntailmentChecker: EntailmentChecker = {
  check: async (requests) => requests.map((request) => Number(matchesWording(request))),
};

function formatPremise(premise: Quote[]): string {
  const formatQuote = ({ text, passage: { source, heading } }: Quote): string =>
    `${[...new Set([source.title, heading])].filter(Boolean).join(", ")}: ${stripFootnotes(text)}`;
  return premise.map(formatQuote).join(" ");
}

/** The source's own wording needs no model. Without a model, nothing else passes. */
export function createModelEntailmentChecker(scorePairs: PairScorer): EntailmentChecker {
  // A reply is verified while it streams and again when it is complete.
  const scoreByPair = new Map<string, Promise<number>>();
  return {
    check(requests, language) {
      const pairs = requests.map(({ claim, premise }): TextPair => [formatPremise(premise), claim]);
      const keys = pairs.map((pair) => pair.join("\n"));
      // A duplicate pair would overwrite a cached promise, whose rejection would then be unhandled.
      const newPairs = pairs.filter((pair, index) => {
        const key = pair.join("\n");
        return (
          keys.indexOf(key) === index && !scoreByPair.has(key) && !matchesWording(requests[index] as EntailmentRequest)
        );
      });
      const group = selectLanguageGroup(
        language,
        newPairs.map(([premise]) => premise),
      );
      const scores = newPairs.length > 0 ? scorePairs(newPairs, group) : undefined;
      for (const [index, pair] of newPairs.entries())
        scoreByPair.set(
          pair.join("\n"),
          Promise.resolve(scores).then((values) => values?.[index] ?? 0),
        );
      return Promise.all(keys.map((key) => scoreByPair.get(key) ?? 1));
    },
  };
}
