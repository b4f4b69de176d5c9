import { mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { extractUrls } from "../src/text/url.ts";
import { containsAnswer, loadComparisonQuestions, loadWebPages } from "./harness/data.ts";
import { getModelServerUrl, resolveResultsPath } from "./harness/results.ts";
import { computeMedian, computeSum, formatShare, printTable } from "./harness/table.ts";
import {
  type BenchmarkTarget,
  createCommandTarget,
  loadTrialResults,
  runTrials,
  TOPICS,
  type TrialResult,
} from "./harness/trial-runner.ts";

const PEER_QUESTION_COUNT = 9;

const runDossier: BenchmarkTarget = (question, serviceUrls) => {
  const home = mkdtempSync(resolveResultsPath("homes", "run-"));
  const env = {
    DOSSIER_HOME: home,
    DOSSIER_BASE_URL: serviceUrls.modelUrl,
    SEARXNG_URL: serviceUrls.webUrl,
    DOSSIER_ALLOW_PRIVATE_PAGES: "1",
  };
  return createCommandTarget(
    [process.execPath, resolve("dist/cli.js"), "--quiet", "--search", "searxng", "--no-clarify"],
    env,
  )(question, serviceUrls);
};

async function requestCompletion(modelUrl: string, content: string): Promise<string> {
  const body = {
    model: process.env.DOSSIER_MODEL,
    messages: [{ role: "user", content }],
    max_tokens: 120,
    temperature: 0.7,
    top_p: 0.8,
  };
  const response = await fetch(`${modelUrl}/chat/completions`, { method: "POST", body: JSON.stringify(body) });
  return (await response.json()).choices[0].message.content;
}

const BASELINES: Record<string, BenchmarkTarget> = {
  "no search": (question, { modelUrl }) => requestCompletion(modelUrl, `Answer briefly: ${question}`),
  "one search, one call": async (question, { modelUrl, webUrl }) => {
    const { results } = await (await fetch(`${webUrl}/search?q=${encodeURIComponent(question)}`)).json();
    const snippets = (results as { title: string; content: string }[])
      .slice(0, 8)
      .map(({ title, content }) => `${title}: ${content}`);
    return requestCompletion(modelUrl, `${snippets.join("\n")}\n\nFrom these results, answer briefly: ${question}`);
  },
};

/** Removes the title, which repeats the question, and the source list. */
const extractReportBody = (report: string): string =>
  report.replace(/^# .*\n/, "").split(/^#+ (?:Sources|References|What could not)/m)[0] ?? "";

function summarizeCosts(trials: TrialResult[]): (string | number)[] {
  const computeMedianTotal = (measure: (call: TrialResult["calls"][number]) => number): number =>
    Math.round(computeMedian(trials.map(({ calls }) => computeSum(calls.map(measure)))));
  return [
    Math.round(computeMedian(trials.map(({ seconds }) => seconds))),
    computeMedianTotal(() => 1),
    computeMedianTotal((call) => call.promptTokens - call.cachedTokens),
    computeMedianTotal((call) => call.outputTokens),
  ];
}

/** Formats the report's token count, from llama-server's /tokenize, as a percentage of all generated tokens. */
async function formatPrintedShare({ report: text, calls }: TrialResult): Promise<string> {
  const body = JSON.stringify({ content: extractReportBody(text) });
  const { tokens } = await (await fetch(`${getModelServerUrl()}/tokenize`, { method: "POST", body })).json();
  return `${Math.round((100 * tokens.length) / computeSum(calls.map(({ outputTokens }) => outputTokens)))}%`;
}

async function printResults(trials: TrialResult[], limit: number): Promise<void> {
  const knownUrls = new Set(loadWebPages().map(({ url }) => url));
  const countFabricatedUrls = (targetTrials: TrialResult[]): number =>
    targetTrials
      .flatMap((trial) => extractUrls(trial.report))
      .filter((url) => !knownUrls.has(url) && !/^http:\/\/127\.0\.0\.1:\d+\/page\/\d+/.test(url)).length;
  const targetNames = [...new Set(trials.map(({ target }) => target))];
  const columns = ["median seconds", "calls", "uncached prompt tokens", "generated tokens"];
  for (const questionCount of new Set([PEER_QUESTION_COUNT, limit])) {
    const questions = loadComparisonQuestions(questionCount);
    const rows = targetNames.flatMap((name) => {
      const targetTrials = questions.flatMap((question) =>
        trials
          .filter((trial) => trial.target === name && trial.task === question.id)
          .map((trial) => ({ ...trial, ...question })),
      );
      const hasEarlyAnswer = (trial: (typeof targetTrials)[number]): boolean =>
        containsAnswer(extractReportBody(trial.report).split(/\s+/).slice(0, 150).join(" "), trial.answers);
      const scores = [
        formatShare(targetTrials, hasEarlyAnswer),
        formatShare(targetTrials, (trial) => containsAnswer(extractReportBody(trial.report), trial.answers)),
        formatShare(
          targetTrials.filter(({ hops }) => hops > 1),
          hasEarlyAnswer,
        ),
      ];
      return targetTrials.length > 0 &&
        (questionCount <= PEER_QUESTION_COUNT || targetTrials.length > PEER_QUESTION_COUNT)
        ? [[name, ...summarizeCosts(targetTrials), ...scores, countFabricatedUrls(targetTrials)]]
        : [];
    });
    printTable(
      [`${questionCount} questions`, ...columns, "right in 150 words", "right anywhere", "multi-hop", "invented URLs"],
      rows,
    );
  }
  const broadTrials = trials.filter(({ task }) => task.startsWith("topic-"));
  const buildRow = async (trial: TrialResult): Promise<(string | number)[]> => [
    `${trial.target}, ${trial.task}`,
    ...summarizeCosts([trial]),
    extractReportBody(trial.report).split(/\s+/).length,
    await formatPrintedShare(trial),
    countFabricatedUrls([trial]),
  ];
  printTable(
    ["Broad topics", ...columns, "words", "generated tokens printed", "invented URLs"],
    await Promise.all(broadTrials.map(buildRow)),
  );
}

/** `peersFile` maps each peer's name to its command line. */
export async function runBenchmark(limit: number, peersFile: string | undefined): Promise<void> {
  const file = resolveResultsPath("comparison.jsonl");
  mkdirSync(resolveResultsPath("homes"), { recursive: true });
  const commands: Record<string, string[]> = peersFile ? JSON.parse(readFileSync(peersFile, "utf8")) : {};
  const peers = Object.fromEntries(
    Object.entries(commands).map(([name, command]) => [name, createCommandTarget(command)]),
  );
  const questions = loadComparisonQuestions(limit);
  await runTrials(
    getModelServerUrl(),
    [...questions.slice(0, PEER_QUESTION_COUNT), ...TOPICS],
    { Dossier: runDossier, ...peers },
    file,
  );
  await runTrials(getModelServerUrl(), questions, { Dossier: runDossier, ...BASELINES }, file);
  await printResults(loadTrialResults(file), limit);
}
