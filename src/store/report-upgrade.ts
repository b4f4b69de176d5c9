import { hash } from "node:crypto";
import type { Claim, Part, Report } from "../report/types.ts";
import { VersionedFormat } from "./versioned-format.ts";

const CLAIM_ID_LENGTH = 16;

/** The ID depends only on the text and the cited URLs, so a claim that a later run repeats has the same ID. */
function assignClaimId(claim: Claim): Claim {
  const urls = [...new Set(claim.citations.map(({ source }) => source.url))].sort();
  return { ...claim, id: claim.id ?? hash("sha256", JSON.stringify([claim.text, urls])).slice(0, CLAIM_ID_LENGTH) };
}

const assignPartClaimIds = (part: Part): Part => ({
  ...part,
  lines: part.lines.map((claims) => claims.map(assignClaimId)),
});

export const assignClaimIds = (report: Report): Report => ({
  ...report,
  answer: report.answer.map(assignPartClaimIds),
  sections: report.sections.map((section) => ({ ...section, parts: section.parts.map(assignPartClaimIds) })),
  disagreements: report.disagreements.map(([first, second]) => [assignClaimId(first), assignClaimId(second)]),
});

const markOverlapCheck = (report: Report): Report => ({ ...report, usesOverlapCheck: true });

export const REPORT_FORMAT = new VersionedFormat<Report>("report", [assignClaimIds, markOverlapCheck]);
