import { hash, randomBytes } from "node:crypto";

const RUN_ID_BYTES = 10;
const SHORT_ID_LENGTH = 8;

export const createRunId = (): string => randomBytes(RUN_ID_BYTES).toString("hex");

/** Returns the same run ID for every call with the same `threadId`. */
export const deriveRunId = (threadId: string): string => hash("sha256", threadId).slice(0, RUN_ID_BYTES * 2);

/** The prefix that is displayed to people. JSON, events and MCP carry the whole ID. */
export const shortenRunId = (id: string): string => id.slice(0, SHORT_ID_LENGTH);
