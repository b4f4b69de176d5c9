import { selectPassages } from "../src/evidence/ranking/select-passages.ts";
import {
  containsAnswer,
  type DatasetSplit,
  loadComparisonQuestions,
  sampleQuestions,
  type WebQuestion,
} from "./harness/data.ts";
import { loadEvidenceModels } from "./harness/evidence-models.ts";
import { buildPassages } from "./harness/passages.ts";
import { getModelServerUrl, resolveResultsPath } from "./harness/results.ts";
import { computeMedian, computeSum, formatShare, printTable } from "./harness/table.ts";
import {
  type BenchmarkTarget,
  loadTrialResults,
  runDossierCommand,
  runTrials,
  type TrialResult,
} from "./harness/trial-runner.ts";

/** About 400 tokens by chars/4. */
const BASELINE_EVIDENCE_TOKENS = 480;

const runDossier: BenchmarkTarget = async (question, urls) =>
  JSON.parse(await runDossierCommand(question, urls)).summary;

/** One search, the same reranker, already loaded, and one greedy call with no verification. */
function createBaseline(): BenchmarkTarget {
  const { reranker, preloadModels } = loadEvidenceModels();
  preloadModels();
  return async (question, { modelUrl, webUrl }) => {
    const postJson = async (url: string, body: object) =>
      (await fetch(url, { method: "POST", body: JSON.stringify(body) })).json();
    const { results } = await postJson(`${webUrl}/search`, {
      query: question,
      max_results: 8,
      include_raw_content: true,
    });
    const candidates = (results as { title: string; raw_content: string }[]).flatMap(
      ({ title, raw_content }, hitRank) =>
        buildPassages(hitRank, title, raw_content).map((passage) => ({ passage, hitRank })),
    );
    const [ranking = []] = await reranker.rerank([{ query: { queries: [question] }, candidates }]);
    const evidence = selectPassages(ranking, { budgetTokens: BASELINE_EVIDENCE_TOKENS }).map(
      ({ source, text }) => `${source.title}: ${text}`,
    );
    const { choices } = await postJson(`${modelUrl}/chat/completions`, {
      model: process.env.DOSSIER_MODEL,
      messages: [
        { role: "system", content: "Answer the question from the passages, in one sentence." },
        { role: "user", content: `${evidence.join("\n")}\n\nQuestion: ${question}` },
      ],
      max_tokens: 80,
      temperature: 0,
      chat_template_kwargs: { enable_thinking: false },
    });
    return choices[0].message.content;
  };
}

function summarizeTrials(trials: (TrialResult & WebQuestion)[]): (string | number)[] {
  const isRight = ({ report, answers }: TrialResult & WebQuestion): boolean => containsAnswer(report, answers);
  const { oneHop = [], multiHop = [] } = Object.groupBy(trials, ({ hops }) => (hops === 1 ? "oneHop" : "multiHop"));
  return [
    ...[trials, oneHop, multiHop].map((group) => formatShare(group, isRight)),
    formatShare(trials, (trial) => trial.report && !isRight(trial)),
    ...[oneHop, multiHop].map((group) => computeMedian(group.map(({ seconds }) => seconds)).toFixed(1)),
    computeMedian(oneHop.map(({ calls }) => computeSum(calls.map((call) => call.promptTokens - call.cachedTokens)))),
  ];
}

export async function runBenchmark(split: DatasetSplit, limit: number): Promise<void> {
  const file = resolveResultsPath(`answers-${split}.jsonl`);
  const questions = split === "tuning" ? sampleQuestions(split, limit) : loadComparisonQuestions(limit);
  const targets = { Dossier: runDossier, ...(split === "held-out" && { "reranked one call": createBaseline() }) };
  await runTrials(getModelServerUrl(), questions, targets, file);
  const trials = loadTrialResults(file).flatMap((trial) =>
    questions.filter(({ id }) => id === trial.task).map((question) => ({ ...trial, ...question })),
  );
  printTable(
    [
      "Target",
      "right",
      "one hop",
      "multi-hop",
      "other answer printed",
      "seconds, one hop",
      "seconds, multi-hop",
      "uncached tokens, one hop",
    ],
    [...Map.groupBy(trials, ({ target }) => target)].map(([target, group]) => [target, ...summarizeTrials(group)]),
  );
}
