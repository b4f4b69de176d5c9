import { type BaseCheckpointSaver, END, type LangGraphRunnableConfig, START, StateGraph } from "@langchain/langgraph";
import { runHumanNode } from "./nodes/human.ts";
import { runPublishNode } from "./nodes/publish.ts";
import { runResearcherNode } from "./nodes/researcher.ts";
import { runStrategistNode } from "./nodes/strategist.ts";
import { runToolResearcherNode } from "./nodes/tool-researcher.ts";
import { runWriterNode } from "./nodes/writer.ts";
import type { RunContext } from "./runtime/run-context.ts";
import { type RunState, State, type StateUpdate } from "./state.ts";

type GraphNode = (state: RunState, context: RunContext) => Promise<StateUpdate>;

/** Runs a node with the services of its thread. */
export type NodeRunner = (node: GraphNode, state: RunState, config: LangGraphRunnableConfig) => Promise<StateUpdate>;

/** Exceeds the step count of every budget, so that the budgets end a run first. */
const RECURSION_LIMIT = 1000;

const runSelectedResearcherNode: GraphNode = (state, context) =>
  (context.run.options.agent ? runToolResearcherNode : runResearcherNode)(state, context);

export function buildGraph(runNode: NodeRunner, checkpointer?: BaseCheckpointSaver) {
  const bindNode = (node: GraphNode) => (state: RunState, config: LangGraphRunnableConfig) =>
    runNode(node, state, config);
  return new StateGraph(State)
    .addNode("strategist", bindNode(runStrategistNode))
    .addNode("human", runHumanNode)
    .addNode("researcher", bindNode(runSelectedResearcherNode))
    .addNode("writer", bindNode(runWriterNode))
    .addNode("publish", bindNode(runPublishNode))
    .addEdge(START, "strategist")
    .addConditionalEdges("strategist", ({ signal }) => signal, { ASK_USER: "human", PLAN: "researcher" })
    .addEdge("human", "strategist")
    .addConditionalEdges("researcher", ({ signal }) => signal, { CONTINUE: "researcher", SUFFICIENT: "writer" })
    .addConditionalEdges("writer", ({ written, sections }) => (written < sections.length ? "writer" : "publish"), [
      "writer",
      "publish",
    ])
    .addEdge("publish", END)
    .compile({ name: "dossier", checkpointer, interruptBefore: ["human"] })
    .withConfig({ recursionLimit: RECURSION_LIMIT });
}
