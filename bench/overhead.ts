import { readFileSync } from "node:fs";
import { Extractor } from "../src/documents/extractor.ts";
import { openDatabase } from "../src/store/database.ts";
import { buildLibraryArgs, runWithMcpClient } from "./harness/clients.ts";
import { resolveDataPath } from "./harness/data.ts";
import { startLoopbackServer } from "./harness/loopback.ts";
import { startMockModel } from "./harness/mock-model.ts";
import { CLI_PATH, createTempDirectory, measureNodeProcess, type ProcessMeasurement } from "./harness/node-process.ts";
import { computeMedian, printTable } from "./harness/table.ts";
import { loadSavedPages } from "./pages.ts";

const REPETITION_COUNT = 5;
const QUESTION = "what is new in the world of work";
const QUERIES = ["people work", "company market", "public data"];

async function measureMedian(
  takeMeasurement: () => Promise<Omit<ProcessMeasurement, "startedAt">>,
): Promise<[number, number | string]> {
  const measurements: Omit<ProcessMeasurement, "startedAt">[] = [];
  for (let repetition = 0; repetition < REPETITION_COUNT; repetition++) measurements.push(await takeMeasurement());
  return [
    Math.round(computeMedian(measurements.map(({ durationMs: ms }) => ms))),
    computeMedian(measurements.map(({ peakMegabytes }) => peakMegabytes)) || "",
  ];
}

async function measureDuration(operation: () => Promise<unknown>): Promise<Omit<ProcessMeasurement, "startedAt">> {
  const startTime = performance.now();
  await operation();
  return { durationMs: performance.now() - startTime, peakMegabytes: 0 };
}

/** Measures Dossier's overhead through each interface, with a zero-latency mock model. */
export async function runBenchmark(): Promise<void> {
  const pages = loadSavedPages()
    .filter(({ type }) => type === "html")
    .slice(0, 20)
    .map(({ file }) => readFileSync(resolveDataPath("pages", file)));
  const model = await startMockModel(QUERIES);
  const searchTimes: number[] = [];
  let hitsPerSearch = 5;
  const webServer = await startLoopbackServer(({ url, sendJson, response }) => {
    const query = url.searchParams.get("q");
    if (query === null)
      return response.writeHead(200, { "content-type": "text/html" }).end(pages[Number(url.pathname.slice(1))]);
    searchTimes.push(performance.now());
    sendJson({
      results: Array.from({ length: hitsPerSearch }, (_, index) => ({
        url: `${url.origin}/${(QUERIES.indexOf(query) + 1) * 5 + index}`,
        title: query,
      })),
    });
  });
  const createEnv = (): Record<string, string> => ({
    DOSSIER_HOME: createTempDirectory(),
    DOSSIER_BASE_URL: model.url,
    DOSSIER_SEARCH: "searxng",
    SEARXNG_URL: webServer.url,
    DOSSIER_ALLOW_PRIVATE_PAGES: "1",
  });

  const extractPages = async (): Promise<void> => {
    const extractor = new Extractor();
    await Promise.all(
      pages.map((content) => extractor.extract({ url: "", title: "", content, contentType: "text/html" }, 60_000)),
    );
    await extractor.close();
  };
  const researchOverMcp = (): Promise<void> =>
    runWithMcpClient([], createEnv(), (client) =>
      client.callTool({ name: "deep_research", arguments: { question: QUESTION } }),
    );
  const measureFirstRequest = async (): Promise<ProcessMeasurement> => {
    searchTimes.length = 0;
    const measurement = await measureNodeProcess([CLI_PATH, QUESTION], createEnv());
    return { ...measurement, peakMegabytes: 0, durationMs: (searchTimes[0] ?? 0) - measurement.startedAt };
  };
  const libraryArgs = buildLibraryArgs(`dossier.research("${QUESTION}")`);
  const [extractionMs] = await measureMedian(() => measureDuration(extractPages));
  const rows: [string, number, number | string][] = [
    ["extracting 20 pages alone", extractionMs, ""],
    [
      "a standard run over them: command",
      ...(await measureMedian(() => measureNodeProcess([CLI_PATH, QUESTION], createEnv()))),
    ],
    ["… library", ...(await measureMedian(() => measureNodeProcess(libraryArgs, createEnv())))],
    ["… MCP", ...(await measureMedian(() => measureDuration(researchOverMcp)))],
    ["start to first search", ...(await measureMedian(measureFirstRequest))],
  ];
  printTable(
    ["With an instant model", "ms", "peak MB", "against extracting"],
    rows.map((row) => [...row, `${(row[1] / extractionMs).toFixed(2)}×`]),
  );

  const measureCheckpointBytes = async (pagesPerSearch: number): Promise<number[]> => {
    hitsPerSearch = pagesPerSearch;
    const env = createEnv();
    await measureNodeProcess([CLI_PATH, QUESTION], env);
    const db = openDatabase(env.DOSSIER_HOME ?? "");
    return [pagesPerSearch * 4, Number(db.prepare("SELECT sum(length(checkpoint)) FROM checkpoints").pluck().get())];
  };
  printTable(["Pages fetched", "checkpoint bytes"], [await measureCheckpointBytes(1), await measureCheckpointBytes(5)]);
  await Promise.all([model.close(), webServer.close()]);
}
