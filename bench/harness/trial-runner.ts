import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync } from "node:fs";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { loadWebPages, readJsonLines } from "./data.ts";
import { type MeteredCall, startMeteringProxy } from "./metering-proxy.ts";
import { CLI_PATH } from "./node-process.ts";
import { startOfflineWeb } from "./offline-web.ts";
import { resolveResultsPath } from "./results.ts";

export interface Task {
  id: string;
  question: string;
}

export interface ServiceUrls {
  modelUrl: string;
  webUrl: string;
}

export type BenchmarkTarget = (question: string, serviceUrls: ServiceUrls) => Promise<string>;

export interface TrialResult {
  target: string;
  task: string;
  seconds: number;
  calls: MeteredCall[];
  report: string;
}

export const TOPICS: Task[] = [
  {
    id: "topic-black-death",
    question: "What caused the Black Death, how did it spread, and what were its consequences?",
  },
  {
    id: "topic-steam-engine",
    question: "Give an overview of the steam engine: its history, how it works and its uses.",
  },
];

const TRIAL_TIMEOUT_MS = 15 * 60_000;

/** The command receives the question as its last argument, with MODEL_URL and WEB_URL set, and prints a report. */
export function createCommandTarget(
  [command = "", ...args]: string[],
  env: Record<string, string> = {},
): BenchmarkTarget {
  return async (question, { modelUrl, webUrl }) => {
    const child = spawn(command, [...args, question], {
      env: { ...process.env, ...env, MODEL_URL: modelUrl, WEB_URL: webUrl },
      stdio: ["ignore", "pipe", "inherit"],
      timeout: TRIAL_TIMEOUT_MS,
    });
    const [report] = await Promise.all([text(child.stdout), once(child, "close")]);
    return report;
  };
}

/** The built command with its defaults, in a new process and an empty store. Returns its JSON result. */
export const runDossierCommand: BenchmarkTarget = (question, urls) => {
  mkdirSync(resolveResultsPath("homes"), { recursive: true });
  const env = {
    DOSSIER_HOME: mkdtempSync(resolveResultsPath("homes", "run-")),
    DOSSIER_BASE_URL: urls.modelUrl,
    TAVILY_BASE_URL: urls.webUrl,
  };
  return createCommandTarget([process.execPath, CLI_PATH, "--quiet", "--json", "--no-clarify"], env)(question, urls);
};

export const loadTrialResults = (file: string): TrialResult[] =>
  existsSync(file) ? readJsonLines<TrialResult>(file) : [];

/** Runs every target on each task. Each trial is appended to `file`, so that an interrupted comparison resumes. */
export async function runTrials(
  modelServerUrl: string,
  tasks: Task[],
  targets: Record<string, BenchmarkTarget>,
  file: string,
  pages = loadWebPages(),
): Promise<void> {
  mkdirSync(dirname(file), { recursive: true });
  const completedTrials = loadTrialResults(file);
  const [proxy, webServer] = await Promise.all([startMeteringProxy(modelServerUrl), startOfflineWeb(pages)]);
  for (const task of tasks) {
    for (const [target, runTarget] of Object.entries(targets)) {
      if (completedTrials.some((trial) => trial.target === target && trial.task === task.id)) continue;
      const startTime = performance.now();
      const report = await runTarget(task.question, { modelUrl: `${proxy.url}/v1`, webUrl: webServer.url });
      const seconds = (performance.now() - startTime) / 1000;
      const trial: TrialResult = { target, task: task.id, seconds, calls: proxy.drainCalls(), report };
      appendFileSync(file, `${JSON.stringify(trial)}\n`);
      console.error(`${target} ${task.id} ${seconds.toFixed(1)} s`);
    }
  }
  await Promise.all([proxy.close(), webServer.close()]);
}
