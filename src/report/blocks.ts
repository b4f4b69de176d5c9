import { parseBlock, type Segment } from "../text/verbatim.ts";
import type { Claim } from "./types.ts";

/** The code block or display formula that `claim` consists of, if any. */
export const getBlock = (claim: Claim | undefined): Segment | undefined =>
  claim?.hasVerbatim ? parseBlock(claim.text) : undefined;

/** Groups a line into runs of prose claims. Each block is a group of its own. */
export function groupByBlock(line: Claim[]): Claim[][] {
  const groups: Claim[][] = [];
  for (const claim of line) {
    const lastGroup = groups.at(-1);
    if (lastGroup && !getBlock(lastGroup[0]) && !getBlock(claim)) lastGroup.push(claim);
    else groups.push([claim]);
  }
  return groups;
}
