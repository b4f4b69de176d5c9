import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  type McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { RunEvent } from "../../graph/index.ts";
import { describeEvent } from "../shared/format.ts";

interface Envelope {
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities;
  [CLIENT_INFO_META_KEY]?: Implementation;
}

export interface ToolCall {
  request: ServerContext["mcpReq"];
  signal: AbortSignal;
  clientName: string | undefined;
  supportsFormElicitation: boolean;
  sendProgress(message: string): void;
}

export function sendEvent(call: ToolCall, event: RunEvent): void {
  const message = describeEvent(event).join("\n").trim();
  if (message) call.sendProgress(message);
}

/** Revision 2026-07-28 describes the client in each request's envelope; the 2025 revisions do so in `initialize`. */
export function createToolCall({ server }: McpServer, { mcpReq: request }: ServerContext): ToolCall {
  const envelope: Envelope = request.envelope ?? {};
  const elicitation = (envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities())?.elicitation;
  const progressToken = request._meta?.progressToken;
  let progress = 0;
  return {
    request,
    signal: request.signal,
    clientName: (envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name,
    // An empty capability object means form mode.
    supportsFormElicitation: Boolean(elicitation && (elicitation.form || !elicitation.url)),
    sendProgress(message) {
      if (progressToken === undefined || request.signal.aborted) return;
      request
        .notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } })
        .catch(() => {});
    },
  };
}
