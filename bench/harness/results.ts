import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { readJsonLines } from "./data.ts";

export const resolveResultsPath = (...parts: string[]): string =>
  join(resolve(process.env.DOSSIER_BENCH_RESULTS ?? "bench/results"), ...parts);

export const loadResults = <Result>(name: string): Result[] =>
  existsSync(resolveResultsPath(`${name}.jsonl`)) ? readJsonLines<Result>(resolveResultsPath(`${name}.jsonl`)) : [];

/** Appends each result to `name`.jsonl and skips items already there, so that an interrupted benchmark resumes. */
export async function measureEach<Item extends { id: string }, Result>(
  name: string,
  items: Item[],
  measure: (item: Item) => Promise<Result>,
): Promise<(Item & Result)[]> {
  mkdirSync(resolveResultsPath(), { recursive: true });
  const resultsById = new Map(loadResults<Item & Result>(name).map((result) => [result.id, result]));
  for (const item of items.filter(({ id }) => !resultsById.has(id))) {
    const result = { ...item, ...(await measure(item)) };
    appendFileSync(resolveResultsPath(`${name}.jsonl`), `${JSON.stringify(result)}\n`);
    resultsById.set(item.id, result);
    console.error(`${name}: ${resultsById.size} of ${items.length}`);
  }
  return items.flatMap(({ id }) => resultsById.get(id) ?? []);
}

export function getModelServerUrl(): string {
  const baseUrl = process.env.DOSSIER_BASE_URL;
  if (!baseUrl) throw new Error("This benchmark needs a real model: set DOSSIER_BASE_URL.");
  return baseUrl.replace(/\/v1\/?$/, "");
}
