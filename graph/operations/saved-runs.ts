import { DossierError } from "../../src/errors.ts";
import { buildFindings, hasFindings } from "../../src/report/findings.ts";
import { shortenRunId } from "../../src/store/run-id.ts";
import { type Run, toRunSummary } from "../../src/store/runs.ts";
import type { Store } from "../../src/store/store.ts";
import type { RunResult, RunSummary, Step } from "../../src/types.ts";
import type { ForgetOptions, ForgetResult, StoreOptions } from "../api.ts";
import { findVisibleRun, listVisibleRuns } from "../runtime/access.ts";
import { buildRunResult } from "../runtime/run-result.ts";
import { Runtime } from "../runtime/runtime.ts";
import { deleteRunData, forgetPath } from "./deletion.ts";

async function withStore<Result>(options: StoreOptions, callback: (store: Store) => Result): Promise<Result> {
  await using runtime = new Runtime(options);
  return callback(runtime.store);
}

const withRun = <Result>(
  prefix: string,
  options: StoreOptions,
  callback: (store: Store, run: Run) => Result,
): Promise<Result> => withStore(options, (store) => callback(store, findVisibleRun(store, prefix, options.folders)));

export const listRuns = (options: StoreOptions): Promise<RunSummary[]> =>
  withStore(options, (store) => listVisibleRuns(store, options.folders).map(toRunSummary));

export const getRunResult = (id: string, options: StoreOptions): Promise<RunResult> =>
  withRun(id, options, buildRunResult);

export const listSteps = (id: string, options: StoreOptions): Promise<Step[]> =>
  withRun(id, options, (store, run) => store.getJournal(run.id).listSteps());

export const deleteRun = (prefix: string, options: StoreOptions): Promise<string> =>
  withRun(prefix, options, (store, { id }) => {
    deleteRunData(store, id);
    return id;
  });

export const forget = (path: string, options: ForgetOptions): Promise<ForgetResult> =>
  withStore(options, (store) => forgetPath(store, path, options));

export async function exportRun(
  prefix: string,
  format: "md" | "html" | "json",
  options: StoreOptions,
): Promise<string> {
  // The HTML renderer imports temml, which `list` and `show` do not need.
  const htmlRenderer = format === "html" ? await import("../../src/report/render/html.ts") : undefined;
  return withRun(prefix, options, (store, run) => {
    if (format === "json") return `${JSON.stringify(buildRunResult(store, run), null, 2)}\n`;
    const report = store.runs.getReport(run.id);
    if (report && hasFindings(report))
      return htmlRenderer ? htmlRenderer.renderHtml(report) : buildFindings(report).markdown;
    const fix = report ? "" : `\`dossier resume ${shortenRunId(run.id)}\` continues it.`;
    throw new DossierError("usage", `Run ${run.id} has no report: its status is ${run.status}.`, fix);
  });
}

export const getSavedOptions = (id: string, options: StoreOptions): Promise<Run["options"]> =>
  withRun(id, options, (_, run) => run.options);
