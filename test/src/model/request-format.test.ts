import { expect, test } from "vitest";
import { SERVERS } from "../../support/mock-model.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

const PLAIN_FIELDS = ["model", "messages", "stream", "max_tokens", "temperature", "top_p", "stop"];
const findExtraFields = ({ body }) => Object.keys(body).filter((field) => !PLAIN_FIELDS.includes(field));
const hasSystemRole = ({ body }) => body.messages.some(({ role }) => role === "system");

/** Starts a server that answers with `status` when `getRejection` returns a message for the call. */
async function startStrictServer(status, getRejection) {
  const rejectCall = (call) =>
    getRejection(call) ? { status, body: { error: { message: getRejection(call) } } } : undefined;
  const { research, model } = await createTestEnvironment({
    routes: SERVERS.generic(),
    script: { strategist: rejectCall, researcher: rejectCall, writer: rejectCall },
  });
  return { research, calls: model.calls };
}

test.each([
  ["unknown fields with 400", 400, (call) => "top_k" in call.body && "Unrecognized request argument: top_k"],
  [
    "unknown fields with 422",
    422,
    (call) => findExtraFields(call).length > 0 && `Not permitted: ${findExtraFields(call)}`,
  ],
  ["the system role with 400", 400, (call) => hasSystemRole(call) && "System role not supported"],
  [
    "the system role with 500",
    500,
    (call) => hasSystemRole(call) && "Conversation roles must alternate user/assistant",
  ],
  [
    "both without naming them",
    400,
    (call) => (hasSystemRole(call) || findExtraFields(call).length > 0) && "Bad request",
  ],
])("a server that rejects %s gets one retry, and the format is remembered", async (_, status, getRejection) => {
  const { research, calls } = await startStrictServer(status, getRejection);
  expect((await research()).summary).toContain("47 metres tall");
  expect(calls.filter(getRejection)).toHaveLength(1);
});

test("only the rejected feature is removed, and /no_think replaces the thinking field", async () => {
  const { research, calls } = await startStrictServer(400, ({ body }) => "min_p" in body && "Unknown field min_p");
  await research();
  const lastCall = calls.at(-1);
  expect([findExtraFields(lastCall), hasSystemRole(lastCall)]).toEqual([["stream_options"], true]);
  expect(lastCall.prompt).toMatch(/\n\/no_think$/);
});

test("a request that is also rejected in the plain format fails with the server's message", async () => {
  const { research, calls } = await startStrictServer(400, () => "The deployment is disabled");
  expect((await research()).error.message).toContain("refused the request: The deployment is disabled");
  expect(calls).toHaveLength(2);
});
