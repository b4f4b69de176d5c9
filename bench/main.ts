import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tuning: { type: "boolean" },
    limit: { type: "string" },
    filter: { type: "string" },
    peers: { type: "string" },
    scale: { type: "string" },
  },
});
const split = values.tuning ? "tuning" : "held-out";
const getLimit = (defaultLimit: number): number => Number(values.limit ?? defaultLimit);

const OFFLINE_BENCHMARKS: Record<string, () => Promise<void>> = {
  passages: async () => (await import("./passages.ts")).runBenchmark(split),
  support: async () => (await import("./support.ts")).runBenchmark(split, getLimit(Infinity)),
  pages: async () => (await import("./pages.ts")).runBenchmark(),
  documents: async () => (await import("./documents.ts")).runBenchmark(values.filter),
  overhead: async () => (await import("./overhead.ts")).runBenchmark(),
  scale: async () => (await import("./scale.ts")).runBenchmark(Number(values.scale ?? 1)),
  interfaces: async () => (await import("./interfaces.ts")).runBenchmark(),
  terminal: async () => (await import("./terminal.ts")).runBenchmark(),
};
const BENCHMARKS: Record<string, () => Promise<void>> = {
  ...OFFLINE_BENCHMARKS,
  clarify: async () => (await import("./strategist.ts")).runClarifyBenchmark(getLimit(114)),
  briefs: async () => (await import("./strategist.ts")).runBriefsBenchmark(getLimit(20)),
  answers: async () => (await import("./answers.ts")).runBenchmark(split, getLimit(60)),
  reports: async () => (await import("./reports.ts")).runBenchmark(split, getLimit(12)),
  paraphrases: async () => (await import("./paraphrases.ts")).runBenchmark(split),
  gaps: async () => (await import("./gaps.ts")).runBenchmark(getLimit(18)),
  comparison: async () => (await import("./comparison.ts")).runBenchmark(getLimit(30), values.peers),
};

for (const name of positionals.length > 0 ? positionals : Object.keys(OFFLINE_BENCHMARKS)) {
  const runBenchmark = BENCHMARKS[name];
  if (!runBenchmark)
    throw new Error(`There is no benchmark "${name}". Choose from ${Object.keys(BENCHMARKS).join(", ")}.`);
  await runBenchmark();
}
