import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Answer, Clarification, RunResult, RunSummary } from "../../graph/index.ts";

/** When a result has `structuredContent`, these clients pass all of it to their model and drop the text. */
const TEXT_ONLY_CLIENTS = new Set(["claude-code", "codex-mcp-client"]);

export const isStructuredByDefault = (clientName = ""): boolean => !TEXT_ONLY_CLIENTS.has(clientName);

export const formatClarification = ({ question, options }: Clarification): string =>
  [question, ...options.map((option, index) => `${index + 1}. ${option}`)].join("\n");

/** `nextStep` is in both representations, because a client may pass either one to its model. */
function buildReply(text: string, result: object, isStructured: boolean, nextStep?: string): CallToolResult {
  return {
    content: [{ type: "text", text: nextStep ? `${text}\n${nextStep}` : text }],
    ...(isStructured && { structuredContent: { ...result, ...(nextStep && { nextStep }) } }),
    isError: false,
  };
}

function describeRun(result: RunResult): { text: string; nextStep?: string } {
  const { id, status, markdown, clarification, error, gaps } = result;
  const instruction = `Call resume_research with id "${id}"`;
  if (clarification)
    return { text: formatClarification(clarification), nextStep: `${instruction} and the user's answer.` };
  if (status === "completed") return { text: markdown };
  if (status === "no_evidence") return { text: ["Nothing was found, so no report was written.", ...gaps].join("\n") };
  if (status === "running") return { text: "Still running.", nextStep: `${instruction} to collect the report.` };
  return { text: error?.message ?? "Interrupted.", nextStep: `${instruction} to continue.` };
}

export function buildRunReply(result: RunResult, isStructured: boolean): CallToolResult {
  const { text, nextStep } = describeRun(result);
  const header = isStructured ? "" : `Run ${result.id}: ${result.status}\n\n`;
  return { ...buildReply(header + text, result, isStructured, nextStep), isError: result.status === "failed" };
}

export const buildAnswerReply = (answer: Answer, isStructured: boolean): CallToolResult =>
  answer.markdown
    ? buildReply(answer.markdown, answer, isStructured)
    : buildReply("The saved research does not answer this.", answer, isStructured, "Call deep_research to look it up.");

export const buildListReply = (runs: RunSummary[], isStructured: boolean): CallToolResult =>
  buildReply(
    runs.map(({ id, status, question }) => `${id} ${status}: ${question}`).join("\n") || "No runs yet.",
    { runs },
    isStructured,
  );
