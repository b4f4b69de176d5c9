import { expect, onTestFinished, test } from "vitest";
import { Extractor } from "../../../src/documents/extractor.ts";

const TIMEOUT_MS = 60_000;
const createJob = (text) => ({ url: "file:///a", title: "a", contentType: "text/plain", content: Buffer.from(text) });

function createExtractor() {
  const extractor = new Extractor();
  onTestFinished(() => extractor.close());
  return extractor;
}

test("a signal aborts its running and queued jobs, and no other job", async () => {
  const [extractor, controller] = [createExtractor(), new AbortController()];
  const abortedJobs = Array.from({ length: 6 }, () =>
    extractor.extract(createJob("A."), TIMEOUT_MS, controller.signal),
  );
  const otherJob = extractor.extract(createJob("B."), TIMEOUT_MS);
  setImmediate(() => controller.abort("cancelled"));
  expect(await Promise.allSettled(abortedJobs)).toEqual(Array(6).fill({ status: "rejected", reason: "cancelled" }));
  expect((await otherJob).blocks).toEqual([{ text: "B.", heading: "" }]);
});

test("a parser error crosses the worker boundary as a reason code", async () => {
  await expect(createExtractor().extract(createJob("a\0b"), TIMEOUT_MS)).rejects.toMatchObject({
    reason: { code: "binary_content" },
    message: "not a text file",
  });
});
