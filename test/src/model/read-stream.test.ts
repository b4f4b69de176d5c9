import { expect, test, vi } from "vitest";
import { readStream } from "../../../src/model/read-stream.ts";

test("a slow first token is awaited with a waiting event", async () => {
  vi.useFakeTimers();
  const engine = {
    async *stream() {
      await new Promise((resolve) => setTimeout(resolve, 600_000));
      yield { text: "Done." };
    },
  };
  const onWait = vi.fn();
  const resultPromise = readStream(
    engine,
    { messages: [], signal: new AbortController().signal },
    {},
    { stallTimeoutMs: 1000, onWait },
  );
  await vi.advanceTimersByTimeAsync(600_000);
  vi.useRealTimers();
  expect((await resultPromise).rawText).toBe("Done.");
  expect(onWait).toHaveBeenCalledWith(300);
});
