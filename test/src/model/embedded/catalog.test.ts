import { expect, test } from "vitest";
import { getEmbeddedDownload } from "../../../../src/model/embedded/catalog.ts";

test("the default embedded model depends on the memory size", () => {
  expect(
    [4, 16, 64].map((gigabytes) => /Qwen3-[\d.]+B/.exec(getEmbeddedDownload(gigabytes * 2 ** 30).model)[0]),
  ).toEqual(["Qwen3-1.7B", "Qwen3-4B", "Qwen3-8B"]);
});
