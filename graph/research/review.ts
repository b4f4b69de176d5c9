import type { PlanSection, QuerySafePassage, Removal } from "../../src/types.ts";
import type { Finding } from "../state.ts";

/** The researcher's judgement of one round. */
export interface Review {
  isReadable: boolean;
  needsMore: boolean;
  /** The queries that the researcher proposed. */
  sections: PlanSection[];
  shownPassages: QuerySafePassage[];
  replies: string[];
  /** What remains to be asked, if the finding answers only the first hop of the question. */
  nextHopQuestion?: string;
  /** Set if the researcher's answers, or their absence, settle the question without a call to the writer. */
  findings?: Finding[];
  removed: Removal[];
}
