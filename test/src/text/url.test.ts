import { expect, test } from "vitest";
import { extractWebUrls, getPageKey } from "../../../src/text/url.ts";

test("normalizes and extracts URLs", () => {
  expect(getPageKey("https://www.coast.example/a/?utm_source=x&gclid=1#top")).toBe(
    getPageKey("http://coast.example/a"),
  );
  expect(getPageKey("https://coast.example/a?id=1")).not.toBe(getPageKey("https://coast.example/a?id=2"));
  expect(extractWebUrls("See (https://a.example/x), https://a.example/Tern_(ship). And www.b.example!")).toEqual([
    "https://a.example/x",
    "https://a.example/Tern_(ship)",
    "https://www.b.example",
  ]);
});
