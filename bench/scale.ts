import { join } from "node:path";
import { Store } from "../src/store/store.ts";
import { loadWebPages } from "./harness/data.ts";
import { addRuns, writeDocuments } from "./harness/large-inputs.ts";
import { startMockModel } from "./harness/mock-model.ts";
import { CLI_PATH, createTempDirectory, measureNodeProcess } from "./harness/node-process.ts";
import { computeMedian, printTable } from "./harness/table.ts";

const QUESTION = "When did the plague reach Europe?";

export async function runBenchmark(scale: number): Promise<void> {
  const pages = loadWebPages();
  const model = await startMockModel(["plague Europe"]);
  const rows: (string | number)[][] = [];
  const measureFirstModelCall = async (name: string, args: string[], home: string): Promise<void> => {
    model.requestTimes.length = 0;
    const { startedAt, peakMegabytes } = await measureNodeProcess([CLI_PATH, ...args], {
      DOSSIER_HOME: home,
      DOSSIER_BASE_URL: model.url,
    });
    rows.push([name, Math.round((model.requestTimes[0] ?? 0) - startedAt), peakMegabytes]);
  };
  const [documentDirectory, documentsHome, runsHome] = [
    writeDocuments(pages, 1000 * scale),
    createTempDirectory(),
    createTempDirectory(),
  ];
  await measureFirstModelCall(
    `index ${1000 * scale} documents (${50 * scale} MB), up to the first model call`,
    [QUESTION, "--docs", documentDirectory],
    documentsHome,
  );
  await measureFirstModelCall(
    "the same folder unchanged, up to the first model call",
    [QUESTION, "--docs", documentDirectory],
    documentsHome,
  );
  addRuns(runsHome, pages, 0, 500 * scale);
  await measureFirstModelCall(`ask over ${500 * scale} runs, up to the model call`, ["ask", QUESTION], runsHome);
  addRuns(runsHome, [], 500 * scale, 1000 * scale);
  await measureNodeProcess([CLI_PATH, QUESTION, "--docs", join(documentDirectory, "0.txt")], {
    DOSSIER_HOME: runsHome,
    DOSSIER_BASE_URL: model.url,
  }).catch(() => {});
  const newestRunId = new Store(runsHome).runs.list()[0]?.id ?? "";
  for (const args of [
    ["-e", ""],
    [CLI_PATH, "--help"],
    [CLI_PATH, "list"],
    [CLI_PATH, "show", newestRunId],
  ]) {
    const durationsMs: number[] = [];
    for (let repetition = 0; repetition < 5; repetition++)
      durationsMs.push((await measureNodeProcess(args, { DOSSIER_HOME: runsHome })).durationMs);
    rows.push([args[1] ? `${args[1]} with ${1000 * scale} runs` : "Node alone", computeMedian(durationsMs), ""]);
  }
  printTable(["Large inputs", "ms", "peak MB"], rows);
  await model.close();
}
