import { expect, test } from "vitest";
import { repeatReply, startModel } from "./mock-model.ts";

async function requestStatuses(replies, requestCount) {
  const { url } = await startModel({ other: replies });
  const body = JSON.stringify({ messages: [{ role: "user", content: "Hello" }] });
  const statuses = [];
  while (statuses.length < requestCount)
    statuses.push((await fetch(`${url}/v1/chat/completions`, { method: "POST", body })).status);
  return statuses;
}

test("a single reply and a repeatReply entry serve every later call", async () => {
  expect(await requestStatuses({ status: 503 }, 2)).toEqual([503, 503]);
  expect(await requestStatuses(["Hello", repeatReply({ status: 503 })], 3)).toEqual([200, 503, 503]);
});

test.fails("a call past the end of a list fails the test, although the caller ignores the status", async () => {
  expect(await requestStatuses(["Hello"], 2)).toHaveLength(2);
});
