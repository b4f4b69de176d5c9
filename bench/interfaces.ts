import { research } from "../graph/index.ts";
import { loadWebPages } from "./harness/data.ts";
import {
  createAskJob,
  createDeleteJob,
  createExportJob,
  createListJob,
  createParallelJob,
  createResearchJob,
  createResumeJob,
  createShowJob,
  type Job,
} from "./harness/jobs.ts";
import { addRuns, buildLongPage, buildLongPdf, startSingleHitServer, writeDocuments } from "./harness/large-inputs.ts";
import type { LoopbackServer } from "./harness/loopback.ts";
import { startMockModel } from "./harness/mock-model.ts";
import { createTempDirectory } from "./harness/node-process.ts";
import { startOfflineWeb } from "./harness/offline-web.ts";
import { printTable } from "./harness/table.ts";

const INTERFACES = ["command", "terminal UI", "library", "MCP"] as const;
const QUESTION = "Give an overview of the history of the city";
const ASPECTS = `walls harbour trade plague church university railway industry parliament theatre museum river bridge
  fire siege market census mayor cathedral prison hospital newspaper football festival tram airport library`.split(
  /\s+/,
);
const QUERIES = ASPECTS.map((aspect) => `city ${aspect}`);

/** Times each feature through each interface, from process start to exit, at input sizes 1× and about 10×. */
export async function runBenchmark(): Promise<void> {
  const pages = loadWebPages();
  const [webServer, standardModel, deepModel] = await Promise.all([
    startOfflineWeb(pages),
    startMockModel(QUERIES.slice(0, 3)),
    startMockModel(QUERIES.slice(0, 9), QUERIES.slice(9)),
  ]);
  const buildEnv = (
    home: string,
    search: LoopbackServer = webServer,
    model: LoopbackServer = standardModel,
  ): Record<string, string> => ({
    DOSSIER_HOME: home,
    DOSSIER_BASE_URL: model.url,
    DOSSIER_SEARCH: "searxng",
    SEARXNG_URL: search.url,
    DOSSIER_ALLOW_PRIVATE_PAGES: "1",
  });
  const timings = new Map<string, (number | undefined)[][]>();
  const measureJob = async (name: string, job: Job, env = () => buildEnv(createTempDirectory())): Promise<void> => {
    const row: (number | undefined)[] = [];
    for (const interfaceName of INTERFACES) {
      const startTime = performance.now();
      await job[interfaceName]?.(env());
      row.push(job[interfaceName] && (performance.now() - startTime) / 1000);
    }
    timings.set(name, [...(timings.get(name) ?? []), row]);
  };

  for (const size of [1, 10]) {
    const [depth, model] = size === 1 ? ["standard", standardModel] : ["deep", deepModel];
    await measureJob("a standard run; a deep one", createResearchJob(QUESTION, { depth }), () =>
      buildEnv(createTempDirectory(), webServer, model),
    );
    const questions = ASPECTS.slice(0, Math.min(8, size)).map((aspect) => `${QUESTION} and its ${aspect}`);
    await measureJob("1 run; 8 at once on one store", createParallelJob(questions));
    const bodies = {
      "a page of 0.45 MB; 4.5 MB": buildLongPage(pages, 420_000 * size),
      "a PDF of 100 pages; 1,000": buildLongPdf(pages, 100 * size),
    };
    for (const [name, body] of Object.entries(bodies)) {
      const singleHitServer = await startSingleHitServer(body);
      await measureJob(name, createResearchJob(QUESTION), () => buildEnv(createTempDirectory(), singleHitServer));
      await singleHitServer.close();
    }
    await measureJob(
      "20 new documents; 200",
      createResearchJob(QUESTION, { docs: [writeDocuments(pages, 20 * size)] }),
    );

    const env = buildEnv(createTempDirectory());
    addRuns(env.DOSSIER_HOME ?? "", pages, 0, 100 * size);
    const runIds: string[] = [];
    for (const _ of INTERFACES) runIds.push((await research(QUESTION, { env, review: true })).id);
    const pausedRunIds = [...runIds];
    const storeJobs = {
      resume: createResumeJob(() => pausedRunIds.pop() ?? ""),
      ask: createAskJob("When did the plague reach Europe?"),
      list: createListJob(),
      show: createShowJob(runIds[0] ?? ""),
      export: createExportJob(runIds[0] ?? ""),
      delete: createDeleteJob(() => runIds.pop() ?? ""),
    };
    for (const [name, job] of Object.entries(storeJobs)) await measureJob(`${name}, 100 runs; 1,000`, job, () => env);
  }
  const formatCell = (smallInputSeconds?: number, largeInputSeconds?: number): string =>
    smallInputSeconds && largeInputSeconds
      ? `${smallInputSeconds.toFixed(2)}; ${largeInputSeconds.toFixed(2)} (${(largeInputSeconds / smallInputSeconds).toFixed(1)}×)`
      : "";
  printTable(
    ["Seconds, with an instant model", ...INTERFACES],
    [...timings].map(([name, [smallInputSeconds, largeInputSeconds]]) => [
      name,
      ...INTERFACES.map((_, index) => formatCell(smallInputSeconds?.[index], largeInputSeconds?.[index])),
    ]),
  );
  await Promise.all([webServer.close(), standardModel.close(), deepModel.close()]);
}
