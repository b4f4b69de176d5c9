import {
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
} from "@modelcontextprotocol/server";
import type { Clarification } from "../../graph/index.ts";
import { formatClarification } from "./replies.ts";
import type { ToolCall } from "./tool-call.ts";

const ANSWER_TIMEOUT_MS = 30 * 60_000;
const INPUT_KEY = "clarification";

interface FormResponse {
  action: "accept" | "decline" | "cancel";
  content?: Record<string, unknown>;
}

const buildForm = (clarification: Clarification): ElicitRequestFormParams => ({
  message: formatClarification(clarification),
  requestedSchema: {
    type: "object",
    properties: { answer: { type: "string", title: "Answer", description: "An option's number, or free text" } },
    required: ["answer"],
  },
});

/** "decline" gives "", which skips the question. "cancel" or invalid `content` gives undefined. */
function parseAnswer({ action, content }: FormResponse): string | undefined {
  if (action === "decline") return "";
  return action === "accept" && typeof content?.answer === "string" ? content.answer : undefined;
}

/**
 * Elicits on a 2025 connection; undefined on a timeout or client error.
 * The SDK's `input_required` shim would turn those into an error result without the run ID.
 */
export const elicitAnswer = (
  { request, signal }: ToolCall,
  clarification: Clarification,
): Promise<string | undefined> =>
  request
    .elicitInput(buildForm(clarification), { signal, timeout: ANSWER_TIMEOUT_MS, relatedRequestId: request.id })
    .then(parseAnswer, () => undefined);

/** `requestState` needs no signature: it is a run ID, and passes the same access check as the `id` argument. */
export const buildInputRequired = (runId: string, clarification: Clarification): InputRequiredResult =>
  inputRequired({
    inputRequests: { [INPUT_KEY]: inputRequired.elicit(buildForm(clarification)) },
    requestState: runId,
  });

/** Reads a call that repeats after `input_required`; undefined for a first call. */
export function readRetry({ request }: ToolCall): { id: string; answer?: string; isDismissed: boolean } | undefined {
  const id = request.requestState<string>();
  if (id === undefined) return undefined;
  const response = inputResponse(request.inputResponses, INPUT_KEY);
  if (response.kind !== "elicit") return { id, isDismissed: false };
  const answer = parseAnswer(response);
  return { id, answer, isDismissed: answer === undefined };
}
