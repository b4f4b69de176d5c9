import type { EvidenceModels } from "../graph/runtime/evidence-models.ts";
import { verifyClaim } from "../src/evidence/verification/verify-claim.ts";
import type { Passage } from "../src/types.ts";
import { type DatasetSplit, getDatasetSplit, readJsonLines, resolveDataPath } from "./harness/data.ts";
import { loadEvidenceModels } from "./harness/evidence-models.ts";
import { negateClaim, replaceWithNewValue, replaceWithSwappedValue, VALUE_KINDS } from "./harness/mutations.ts";
import { buildPassages, createNeighbourLookup } from "./harness/passages.ts";
import { formatShare, printTable } from "./harness/table.ts";

interface ClaimRow {
  id: string;
  claim: string;
  evidence: string;
  label: "supported" | "partial" | "unsupported";
  source: string;
  context: string;
  cited: Passage[];
  pool: Passage[];
}

const DISTRACTOR_ROW_COUNT = 8;

function loadClaimRows(split: DatasetSplit): ClaimRow[] {
  const rows = readJsonLines<ClaimRow>(resolveDataPath("support", "claims.jsonl"))
    .filter(({ id }) => getDatasetSplit(id) === split)
    .map((row, id) => ({ ...row, cited: buildPassages(id, "", row.evidence) }));
  return rows.map((row, index) => {
    const others = Array.from(
      { length: DISTRACTOR_ROW_COUNT },
      (_, offset) => rows[(index + offset + 1) % rows.length]?.cited.slice(0, 6) ?? [],
    );
    return { ...row, pool: [...row.cited, ...others.flat()] };
  });
}

type Outcome = "printed" | "replaced" | "removed";

async function getOutcome({ cited, pool, context }: ClaimRow, text: string, models: EvidenceModels): Promise<Outcome> {
  const scope = { ...models, pool, question: context ?? "", language: "en", neighbours: createNeighbourLookup(pool) };
  const result = await verifyClaim({ text, cited }, scope);
  if ("quotes" in result) return "printed";
  return result.replacement ? "replaced" : "removed";
}

const isPrinted = ({ outcome }: { outcome: Outcome }): boolean => outcome === "printed";
const isRejected = ({ outcome }: { outcome: Outcome }): boolean => outcome !== "printed";

/** `limit` selects that many rows of `split` at equal intervals. The distractors of a row do not depend on it. */
export async function runBenchmark(split: DatasetSplit, limit: number): Promise<void> {
  const models = loadEvidenceModels();
  const sample = loadClaimRows(split).filter(
    (_, index, { length }) => (index * Math.min(limit, length)) % length < limit,
  );
  const rows = await Array.fromAsync(sample, async (row) => ({
    ...row,
    outcome: await getOutcome(row, row.claim, models),
  }));
  const supported = rows.filter(({ label }) => label === "supported");
  const others = rows.filter(({ label }) => label !== "supported");
  const computePrintRate = (group: typeof rows): number => group.filter(isPrinted).length / group.length;
  printTable(
    ["Claims as published", "result"],
    [
      ["supported, printed", formatShare(supported, isPrinted)],
      ["supported, replaced by a quotation", formatShare(supported, ({ outcome }) => outcome === "replaced")],
      ["supported, removed", formatShare(supported, ({ outcome }) => outcome === "removed")],
      ["partial or unsupported, replaced or removed", formatShare(others, isRejected)],
      ["balanced accuracy", `${(50 * (computePrintRate(supported) + 1 - computePrintRate(others))).toFixed(1)}%`],
    ],
  );

  type MutationResult = { outcome: Outcome; wasPrinted: boolean };
  const verifyMutations = (mutateClaim: (row: ClaimRow) => (string | undefined)[]): Promise<MutationResult[]> =>
    Array.fromAsync(
      supported.flatMap((row) => mutateClaim(row).flatMap((claim) => (claim ? { row, claim } : []))),
      async ({ row, claim }) => ({ outcome: await getOutcome(row, claim, models), wasPrinted: isPrinted(row) }),
    );
  const formatRow = (name: string, results: MutationResult[]): string[] => [
    name,
    formatShare(results, isRejected),
    formatShare(
      results.filter(({ wasPrinted }) => wasPrinted),
      isRejected,
    ),
  ];
  const newValues = await Array.fromAsync(VALUE_KINDS, (kind) =>
    verifyMutations((row) => [replaceWithNewValue(row.claim, `${row.evidence} ${row.context}`, kind)]),
  );
  const swapped = await verifyMutations((row) =>
    VALUE_KINDS.map((kind) => replaceWithSwappedValue(row.claim, row.evidence, kind)),
  );
  const negated = await verifyMutations((row) => [negateClaim(row.claim)]);
  printTable(
    ["Supported claims, altered", "replaced or removed", "of those printed before"],
    [
      formatRow("a new value", newValues.flat()),
      ...newValues.map((results, index) => formatRow(`… ${VALUE_KINDS[index]}`, results)),
      formatRow("swapped or negated", [...swapped, ...negated]),
      formatRow("… swapped", swapped),
      formatRow("… negated", negated),
    ],
  );
}
