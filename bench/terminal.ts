import { setTimeout as sleep } from "node:timers/promises";
import { startTerminalUi } from "./harness/clients.ts";
import { loadWebPages } from "./harness/data.ts";
import { buildLongPage, buildLongPdf, startSingleHitServer } from "./harness/large-inputs.ts";
import { startMockModel } from "./harness/mock-model.ts";
import { createTempDirectory } from "./harness/node-process.ts";
import { computeMedian, printTable } from "./harness/table.ts";

export async function runBenchmark(): Promise<void> {
  const pages = loadWebPages();
  const bodies = { "a 2 MB page": buildLongPage(pages, 2_000_000), "a 300-page PDF": buildLongPdf(pages, 300) };
  const model = await startMockModel(["history of the city"]);
  const rows: (string | number)[][] = [];
  const firstFrameTimesMs: number[] = [];
  for (let repetition = 0; repetition < 5; repetition++) {
    const { child, measureWaitMs } = startTerminalUi("", {
      DOSSIER_HOME: createTempDirectory(),
      DOSSIER_BASE_URL: model.url,
    });
    firstFrameTimesMs.push(await measureWaitMs("What do you want"));
    child.stdin.end("\u0003");
    await sleep(500);
  }
  rows.push(["first frame", Math.round(computeMedian(firstFrameTimesMs)), Math.round(Math.max(...firstFrameTimesMs))]);
  for (const [name, body] of Object.entries(bodies)) {
    const webServer = await startSingleHitServer(body);
    const env = {
      DOSSIER_HOME: createTempDirectory(),
      DOSSIER_BASE_URL: model.url,
      SEARXNG_URL: webServer.url,
      DOSSIER_ALLOW_PRIVATE_PAGES: "1",
    };
    const { child, measureWaitMs, hasText } = startTerminalUi('"history of the city" --search searxng', env);
    await measureWaitMs("researcher");
    const latenciesMs: number[] = [];
    for (let keyIndex = 0; !hasText("q quit"); keyIndex++) {
      child.stdin.write(`\u0015#${keyIndex}#`);
      latenciesMs.push(await measureWaitMs(`#${keyIndex}#`));
      await sleep(40);
    }
    rows.push([
      `a key shows, while ${name} is read (${latenciesMs.length} keys)`,
      Math.round(computeMedian(latenciesMs)),
      Math.round(Math.max(...latenciesMs)),
    ]);
    child.stdin.end("q");
    await webServer.close();
  }
  printTable(["Terminal UI", "median ms", "worst ms"], rows);
  await model.close();
}
