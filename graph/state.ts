import { Annotation } from "@langchain/langgraph";
import type { Instructions } from "../agents/shared/request.ts";
import type { Message } from "../src/model/types.ts";
import type { Clarification, Exchange, PlanSection } from "../src/types.ts";
import type { UserAnswer } from "./api.ts";

export interface OutlineSection extends PlanSection {
  /** Queries that code added. They supply pages, but do not steer the ranking. */
  extraQueries: string[];
  /** Passages that stay with the section whatever their rank. */
  pinned: number[];
  /** What the writer is shown, best first. */
  passageIds: number[];
}

/** Passages are named by ID: their text is in the store, once. */
export interface ChannelMessage extends Message {
  passageIds?: number[];
}

const latest = <Value>(initial: Value) => Annotation<Value>({ reducer: (_, next) => next, default: () => initial });
const appended = <Item>() => Annotation<Item[]>({ reducer: (all, more) => all.concat(more), default: () => [] });

export const State = Annotation.Root({
  /** The checkpoint holds the user's input. Nodes that have a `RunContext` receive its parsed subject instead. */
  question: Annotation<string>,
  /** Language and length instructions from the user's answers. They override those in `question`. */
  instructions: latest<Instructions>({}),
  /** The number of answers to the prompt for a research subject. */
  subjectAnswerCount: latest(0),
  signal: latest<"" | "ASK_USER" | "PLAN" | "CONTINUE" | "SUFFICIENT">(""),
  /** What the human node is waiting to hear about. */
  clarification: latest<Clarification | null>(null),
  answer: latest<UserAnswer | null>(null),
  clarifications: appended<Exchange>(),
  isApproved: latest(false),
  sections: latest<OutlineSection[]>([]),
  reconnaissance: latest(""),
  searched: latest<string[]>([]),
  /** Pages that the user or the tool-calling researcher asked for by address. */
  addresses: latest<string[]>([]),
  /** Passages that the researcher has seen. */
  shown: latest<number[]>([]),
  /** Every round or tool step, and the rounds that brought something new. */
  attempts: latest(0),
  rounds: latest(0),
  pagesSeen: latest(0),
  notesSeen: latest(0),
  evidenceScale: latest(1),
  written: latest(0),
  /** The finished report's answer, for callers that see only the state. */
  summary: latest(""),
  strategistMessages: appended<ChannelMessage>(),
  researcherMessages: appended<ChannelMessage>(),
  writerMessages: appended<ChannelMessage>(),
});

export type RunState = typeof State.State;
export type Update = Partial<RunState>;
