import { formatReason } from "../reasons.ts";
import type { PageRecord } from "../store/searches.ts";

export function formatPageOutcome(record: Pick<PageRecord, "dropped" | "note"> | undefined): string {
  if (!record) return "not read";
  if (record.dropped) return `dropped, ${formatReason(record.dropped)}`;
  return record.note ? `snippet only, ${formatReason(record.note)}` : "read";
}
