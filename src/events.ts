import type { PlanSection, RunResult } from "./types.ts";

export type Agent = "strategist" | "researcher" | "writer" | "analyst";

export type RunProgressEvent =
  | { type: "started"; question: string; resumed: boolean }
  | { type: "ready"; model: string; server: string; contextTokens: number; search: string[] }
  | { type: "step"; agent: Agent; task: string; round?: number }
  | { type: "plan"; sections: PlanSection[] }
  | { type: "search"; query: string; hits: number; error?: string }
  | { type: "page"; url: string; title: string; dropped?: string; note?: string }
  | { type: "transfer"; task: string; unit: "files" | "bytes"; done: number; total: number }
  | { type: "waiting"; message: string }
  /** `text` is the section's unverified text so far. */
  | { type: "draft"; heading: string; text: string }
  | { type: "section"; heading: string; kept: number; removed: number }
  | { type: "pace"; tokensPerSecond: number; secondsLeft: number }
  | { type: "notice"; message: string }
  | { type: "trace"; url: string };

export type RunOutcomeEvent = { type: "completed" | "paused" | "cancelled" | "failed"; result: RunResult };

/** Each call of `research` or `resume` that starts a run ends with exactly one outcome. */
export type RunEvent = (RunProgressEvent | RunOutcomeEvent) & {
  runId: string;
  /** The event's number in its run, from 1. Absent if it is not stored: `draft`, `transfer`, `waiting`, `pace`. */
  sequence?: number;
};

export type EmitEvent = (event: RunProgressEvent) => void;
