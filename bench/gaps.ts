import { research } from "../graph/index.ts";
import { loadWebPages, sampleQuestions } from "./harness/data.ts";
import { startOfflineWeb } from "./harness/offline-web.ts";
import { getModelServerUrl, measureEach, resolveResultsPath } from "./harness/results.ts";
import { formatShare, printTable } from "./harness/table.ts";

/** Runs each question against the offline web with the question's `gold` pages removed. */
export async function runBenchmark(limit: number): Promise<void> {
  const pages = loadWebPages();
  const results = await measureEach("gaps", sampleQuestions("held-out", limit), async ({ id, question, gold }) => {
    const webServer = await startOfflineWeb(pages.filter(({ url }) => !gold.includes(url)));
    const env = { ...process.env, DOSSIER_BASE_URL: getModelServerUrl(), TAVILY_BASE_URL: webServer.url };
    const { status, summary } = await research(question, {
      env,
      home: resolveResultsPath("gaps", id),
      search: ["tavily"],
      clarify: false,
    }).finally(webServer.close);
    return { status, summary };
  });
  printTable(
    ["Gold pages removed", "share"],
    [["ends in a stated gap", formatShare(results, ({ status }) => status === "no_evidence")]],
  );
}
