import { expect, onTestFinished, test, vi } from "vitest";
import { Downloader } from "../../../../src/documents/fetch/downloader.ts";
import { FETCH_TIMEOUT_MS } from "../../../../src/documents/limits.ts";
import { buildPdf } from "../../../support/files.ts";
import { BROAD_QUESTION } from "../../../support/pages.ts";
import { createTestEnvironment, sendTavilyResults, startServer } from "../../../support/test-environment.ts";

test("twenty pages are downloaded concurrently without a warning", async () => {
  const onWebRequest = ({ url, query, sendJson }) =>
    query &&
    sendTavilyResults(
      sendJson,
      Array.from({ length: 8 }, (_, index) => ({ url: `${url.origin}/page/0?${index}=${query.length}` })),
    );
  const { runCli, fetchedPaths } = await createTestEnvironment({ onWebRequest });
  const { code, stderr } = await runCli(BROAD_QUESTION, "-q");
  expect([code, stderr.replace(/^.*the entailment model are unavailable.*\n/, "")]).toEqual([0, ""]);
  expect(fetchedPaths.length).toBeGreaterThanOrEqual(20);
});

test("each page is parsed by its detected format, or falls back to its snippet with the reason", async () => {
  const onWebRequest = ({ url, query, sendJson, response }) => {
    const hits = ["paper", "forbidden", "endless", "wall"].map((name) => ({
      url: `${url.origin}/${name}`,
      title: name,
      content: `Varnholm Lighthouse is mentioned on the ${name} page of this site.`,
    }));
    if (query) return sendTavilyResults(sendJson, hits);
    if (url.pathname === "/paper")
      return response
        .writeHead(200, { "content-type": "application/octet-stream" })
        .end(buildPdf([["Cover"], ["How tall is it? Varnholm Lighthouse is 47 metres tall."]]));
    if (url.pathname === "/forbidden") return response.writeHead(403).end();
    response.writeHead(200, { "content-type": "text/html" });
    if (url.pathname === "/wall")
      return response.end("<p>We use cookies on this site. Accept all cookies to go on reading it.</p>");
    const writeChunk = () => response.write("<p>more</p>".repeat(10_000));
    response.on("drain", writeChunk);
    return writeChunk() || true;
  };
  const { research, events } = await createTestEnvironment({
    onWebRequest,
    script: { writer: "Varnholm Lighthouse is 47 metres tall." },
  });
  expect((await research()).markdown).toMatch(/\/paper\) · 127.0.0.1 · page 2/);
  const notes = events
    .filter(({ type: contentType }) => contentType === "page")
    .map(({ title, note }) => [title, note]);
  expect(notes).toEqual([
    ["paper", undefined],
    ["forbidden", "HTTP 403"],
    ["endless", "larger than the limit of 5 MB"],
    ["wall", "a cookie or login wall"],
  ]);
});

test("a response body that never ends times out", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const { url } = await startServer(({ response }) =>
    response.writeHead(200).write("<p>", () => vi.advanceTimersByTime(FETCH_TIMEOUT_MS)),
  );
  const downloader = new Downloader(true);
  await expect(downloader.download(url, new AbortController().signal)).rejects.toThrow("not loaded within 15 s");
  await downloader.close();
});
