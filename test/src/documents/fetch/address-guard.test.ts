import { expect, test, vi } from "vitest";
import { createPublicConnector, createPublicLookup } from "../../../../src/documents/fetch/address-guard.ts";
import { QUESTION } from "../../../support/pages.ts";
import { createTestEnvironment } from "../../../support/test-environment.ts";

test.each([
  "127.0.0.1",
  "10.1.2.3",
  "192.168.0.1",
  "169.254.1.1",
  "100.64.0.1",
  "0.0.0.0",
  "[::1]",
  "[::ffff:7f00:1]",
  "[fd00::1]",
])("the address guard rejects %s, as an IP literal and as a DNS result, without connecting", (hostname) => {
  const [connect, onConnect, onLookup] = [vi.fn(), vi.fn(), vi.fn()];
  createPublicConnector(connect)({ hostname }, onConnect);
  createPublicLookup((_, __, callback) =>
    callback(null, [{ address: "93.184.216.34" }, { address: hostname.replace(/[[\]]/g, "") }]),
  )("coast.example", {}, onLookup);
  expect([connect.mock.calls, onConnect.mock.calls[0][0].message, onLookup.mock.calls[0][0].message]).toEqual([
    [],
    "private address",
    "private address",
  ]);
});

test("the address guard accepts a public address", () => {
  const connect = vi.fn();
  createPublicConnector(connect)({ hostname: "93.184.216.34" }, vi.fn());
  expect(connect).toHaveBeenCalledOnce();
});

test("by default a page on a private address is not requested", async () => {
  const { research, fetchedPaths } = await createTestEnvironment({ env: { DOSSIER_ALLOW_PRIVATE_PAGES: "" } });
  expect((await research(QUESTION, { search: ["searxng"] })).gaps).toEqual([
    "Could not be read: 127.0.0.1 (private address)",
  ]);
  expect(fetchedPaths).toEqual([]);
});
