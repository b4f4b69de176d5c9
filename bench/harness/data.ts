import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";

export interface WebPage {
  url: string;
  title: string;
  text: string;
}

export interface WebQuestion {
  id: string;
  question: string;
  answers: string[];
  gold: string[];
  hops: number;
  source: string;
}

export type DatasetSplit = "tuning" | "held-out";

export const resolveDataPath = (...parts: string[]): string =>
  join(resolve(process.env.DOSSIER_BENCH_DATA ?? "../shared/data"), ...parts);

export function readJsonLines<Row>(file: string): Row[] {
  return readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line) as Row);
}

export const computeHash = (text: string): number =>
  createHash("sha256").update(`dossier:${text}`).digest().readUInt32BE();

/** Rules are tuned on the "tuning" split of each dataset and evaluated on the "held-out" split. */
export const getDatasetSplit = (id: string): DatasetSplit => (computeHash(id) % 2 === 0 ? "tuning" : "held-out");

export const loadWebPages = (): WebPage[] => readJsonLines<WebPage>(resolveDataPath("web", "pages.jsonl"));

export const loadWebQuestions = (split: DatasetSplit): WebQuestion[] =>
  readJsonLines<WebQuestion>(resolveDataPath("web", "questions.jsonl")).filter(
    ({ id }) => getDatasetSplit(id) === split,
  );

/** Samples the sources round-robin, so that three of every nine questions are multi-hop. */
export function sampleQuestions(split: DatasetSplit, count: number): WebQuestion[] {
  const pool = loadWebQuestions(split);
  const sourceOrder = ["squad", "nq", "hotpotqa", "timeqa", "squad", "musique", "nq", "timeqa", "hotpotqa"];
  return Array.from({ length: count }, (_, index) => {
    const matchIndex = pool.findIndex(({ source }) => source === sourceOrder[index % sourceOrder.length]);
    return matchIndex < 0 ? [] : pool.splice(matchIndex, 1);
  }).flat();
}

/** Failures on the first held-out questions were inspected, so the comparison skips them. */
const INSPECTED_QUESTION_COUNT = 102;
export const loadComparisonQuestions = (count: number): WebQuestion[] =>
  sampleQuestions("held-out", (INSPECTED_QUESTION_COUNT + count) * 2)
    .slice(INSPECTED_QUESTION_COUNT)
    .slice(0, count);

const normalizeWords = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;

export const containsAnswer = (text: string, answers: string[]): boolean =>
  answers.some((answer) => normalizeWords(text).includes(normalizeWords(answer)));
