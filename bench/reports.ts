import { extractWords, foldText } from "../src/text/terms.ts";
import { type DatasetSplit, getDatasetSplit, readJsonLines, resolveDataPath, type WebPage } from "./harness/data.ts";
import { getModelServerUrl, resolveResultsPath } from "./harness/results.ts";
import { computeMedian, computeSum, printTable } from "./harness/table.ts";
import { loadTrialResults, runDossierCommand, runTrials, type Task } from "./harness/trial-runner.ts";

interface PrintedClaim {
  text: string;
  citations: { quote: string }[];
}

/** The prompts were changed after reading the first held-out reports, so those questions are skipped. */
const INSPECTED_QUESTION_COUNT = 5;
/** A run of this many words from the source counts as copied. */
const COPIED_RUN_LENGTH = 8;

function countCopiedWords({ text, citations }: PrintedClaim): number {
  const words = extractWords(foldText(text));
  const source = extractWords(foldText(citations.map(({ quote }) => quote).join(" "))).join(" ");
  const copiedIndexes = words.flatMap((_, start) => {
    const run = words.slice(start, start + COPIED_RUN_LENGTH);
    return run.length === COPIED_RUN_LENGTH && source.includes(run.join(" "))
      ? run.map((_, offset) => start + offset)
      : [];
  });
  return new Set(copiedIndexes).size;
}

/** Writes reports on experts' open questions. Their quality is judged by reading the results file. */
export async function runBenchmark(split: DatasetSplit, limit: number): Promise<void> {
  const file = resolveResultsPath(`reports-${split}.jsonl`);
  const questions = readJsonLines<Task>(resolveDataPath("open", "questions.jsonl"))
    .filter(({ id }) => getDatasetSplit(id) === split)
    .slice(split === "held-out" ? INSPECTED_QUESTION_COUNT : 0)
    .slice(0, limit);
  const pages = readJsonLines<WebPage>(resolveDataPath("open", "pages.jsonl"));
  await runTrials(getModelServerUrl(), questions, { Dossier: runDossierCommand }, file, pages);
  const trials = loadTrialResults(file);
  const reports = trials.map(({ report }): PrintedClaim[] => JSON.parse(report).claims);
  const wordCounts = reports.map((claims) => computeSum(claims.map(({ text }) => extractWords(text).length)));
  const copiedShare = computeSum(reports.flat().map(countCopiedWords)) / computeSum(wordCounts);
  printTable(
    ["Reports", "median seconds", "median words", "words quoted or copied"],
    [
      [
        trials.length,
        computeMedian(trials.map(({ seconds }) => seconds)).toFixed(0),
        computeMedian(wordCounts),
        `${Math.round(copiedShare * 100)}%`,
      ],
    ],
  );
}
