import dns from "node:dns";
import { once } from "node:events";
import { createServer } from "node:http";
import { syncBuiltinESMExports } from "node:module";
import { isIP } from "node:net";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { createOfflineWebHandler } from "../../../../bench/harness/offline-web.ts";
import * as guard from "../../../../src/documents/fetch/address-guard.ts";
import { Downloader } from "../../../../src/documents/fetch/downloader.ts";
import { PAGES, QUESTION } from "../../../support/pages.ts";
import { createTestEnvironment, startServer } from "../../../support/test-environment.ts";

// No test sends a DNS query: loopback.example resolves to 127.0.0.1, and no other name resolves.
beforeEach(() => {
  const lookupAddress = dns.lookup;
  const spy = vi.spyOn(dns, "lookup").mockImplementation((hostname, options, callback) => {
    const address = hostname === "loopback.example" ? "127.0.0.1" : hostname;
    if (isIP(address)) return lookupAddress(address, options, callback);
    process.nextTick(callback, Object.assign(new Error(`getaddrinfo ENOTFOUND ${hostname}`), { code: "ENOTFOUND" }));
  });
  syncBuiltinESMExports();
  return () => {
    spy.mockRestore();
    syncBuiltinESMExports();
  };
});

/** Starts a proxy that responds to each request itself and forwards nothing. */
async function startProxy(handleRequest = createOfflineWebHandler(PAGES)) {
  const requestUrls = [];
  const { url } = await startServer((exchange) => {
    requestUrls.push(exchange.request.url);
    return handleRequest(exchange);
  });
  return { url, requestUrls };
}

/** Starts a proxy that records and rejects each CONNECT request. */
async function startTunnelProxy() {
  const targets = [];
  const proxy = createServer().on("connect", ({ url, headers }, socket) => {
    targets.push([url, headers["proxy-authorization"]]);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  return { host: `127.0.0.1:${proxy.address().port}`, targets };
}

function downloadPage(url, env, allowPrivate = false) {
  const downloader = new Downloader(allowPrivate, env);
  onTestFinished(() => downloader.close());
  return downloader.download(url, new AbortController().signal);
}

test("search requests and page downloads use HTTP_PROXY with the address guard enabled", async () => {
  const proxy = await startProxy();
  const { research } = await createTestEnvironment({
    env: { HTTP_PROXY: proxy.url, SEARXNG_URL: "http://coast.example", DOSSIER_ALLOW_PRIVATE_PAGES: "" },
  });
  expect((await research(QUESTION, { search: ["searxng"], depth: "quick" })).status).toBe("completed");
  expect(proxy.requestUrls[0]).toMatch(/^http:\/\/coast.example\/search\?/);
  expect(proxy.requestUrls).toContain("http://coast.example/page/0");
});

test.each(["tavily", "searxng", "duckduckgo"])("%s uses HTTPS_PROXY", async (name) => {
  const proxy = await startTunnelProxy();
  const baseUrl = "https://search.example";
  const { research } = await createTestEnvironment({
    env: { HTTPS_PROXY: proxy.host, SEARXNG_URL: baseUrl, [`${name.toUpperCase()}_BASE_URL`]: baseUrl },
  });
  const { error } = await research(QUESTION, { search: [name], depth: "quick" });
  expect(proxy.targets[0]).toEqual(["search.example:443", undefined]);
  expect(error.message).toContain("Proxy response (403)");
});

test("a page download uses https_proxy and its credentials", async () => {
  const proxy = await startTunnelProxy();
  const download = downloadPage("https://coast.example/", { https_proxy: `http://user:secret@${proxy.host}` });
  await expect(download).rejects.toThrow("Proxy response (403)");
  expect(proxy.targets).toEqual([["coast.example:443", `Basic ${btoa("user:secret")}`]]);
});

test.each([
  ["loopback.example", "other.example,loopback.example"],
  ["127.0.0.1", ""],
])("%s bypasses the proxy with NO_PROXY=%j, and remains guarded", async (hostname, NO_PROXY) => {
  const proxy = await startProxy();
  const { webServer, fetchedPaths, research } = await createTestEnvironment({
    env: { HTTP_PROXY: proxy.url, NO_PROXY },
  });
  const pageUrl = `${webServer.url.replace("127.0.0.1", hostname)}/page/0`;
  await expect(downloadPage(pageUrl, { HTTP_PROXY: proxy.url, NO_PROXY })).rejects.toThrow("private address");
  expect(fetchedPaths).toEqual([]);
  await downloadPage(pageUrl, { HTTP_PROXY: proxy.url, NO_PROXY }, true);
  expect(fetchedPaths).toEqual(["/page/0"]);
  expect((await research(QUESTION, { depth: "quick" })).status).toBe("completed");
  expect(proxy.requestUrls).toEqual([]);
});

test("a proxied redirect to a private address is refused", async () => {
  const target = await startProxy();
  const location = target.url.replace("127.0.0.1", "loopback.example");
  const proxy = await startProxy(({ response }) => response.writeHead(302, { location }).end());
  await expect(downloadPage("http://coast.example/", { HTTP_PROXY: proxy.url })).rejects.toThrow("private address");
  expect([proxy.requestUrls, target.requestUrls]).toEqual([["http://coast.example/"], []]);
});

test.each([
  ["10.1.2.3", undefined, "private address"],
  ["[fd00::1]", undefined, "private address"],
  ["wiki", undefined, "private address"],
  ["wiki.internal.", undefined, "private address"],
  ["coast.example", "192.168.0.1", "private address"],
  ["coast.example", "93.184.216.34", "dispatched"],
  ["coast.example", undefined, "dispatched"],
])("the proxy guard's result for %s, resolving to %s, is %j", async (hostname, address, expected) => {
  const { promise, resolve } = Promise.withResolvers();
  const lookupStub = (_, __, callback) => (address ? callback(null, [{ address }]) : callback(new Error("ENOTFOUND")));
  const dispatch = guard.createProxyGuard(lookupStub)(() => resolve("dispatched"));
  dispatch({ origin: `https://${hostname}` }, { onResponseError: (_, error) => resolve(error.message) });
  expect(await promise).toBe(expected);
});

test("an invalid proxy URL is a configuration error that omits the credentials", async () => {
  const { research } = await createTestEnvironment({ env: { HTTPS_PROXY: "ftp://user:secret@proxy.example" } });
  await expect(research()).rejects.toMatchObject({
    code: "config",
    message: "HTTPS_PROXY is not a valid http:, https: or socks5: URL. Use the form http://proxy.example:3128.",
  });
});
