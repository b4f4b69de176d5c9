import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readTensorIndex } from "../../../../src/inference/onnx/safetensors.ts";
import { createTempDirectory } from "../../../support/test-environment.ts";
import { encodeSafetensors } from "../../../support/tiny-model.ts";

const PROPERTY_OPTIONS = { seed: 7, numRuns: 100 };
const tensorsArbitrary = fc
  .array(
    fc.tuple(
      fc.string({ unit: "grapheme" }).map((name) => `layer.${name}`),
      fc.record({ dtype: fc.constantFrom("F32", "F16"), shape: fc.array(fc.nat(9)), bytes: fc.uint8Array() }),
    ),
  )
  .map((entries) => new Map(entries));

test("the index has the type, shape and byte range of every tensor", async () => {
  const path = join(createTempDirectory(), "model.safetensors");
  const property = fc.asyncProperty(tensorsArbitrary, async (tensors) => {
    const content = encodeSafetensors(tensors);
    writeFileSync(path, content);
    const decodedEntries = [...(await readTensorIndex(path))].map(([name, { dataType, shape, offset, length }]) => [
      name,
      { dtype: dataType, shape, bytes: new Uint8Array(content.subarray(offset, offset + length)) },
    ]);
    expect(decodedEntries).toEqual([...tensors]);
  });
  await fc.assert(property, PROPERTY_OPTIONS);
});

test("a file that is truncated at any offset is rejected", async () => {
  const path = join(createTempDirectory(), "model.safetensors");
  const property = fc.asyncProperty(tensorsArbitrary, fc.nat(), async (tensors, offset) => {
    const content = encodeSafetensors(tensors);
    writeFileSync(path, content.subarray(0, offset % content.length));
    await expect(readTensorIndex(path)).rejects.toThrow(`${path} is truncated or corrupt`);
  });
  await fc.assert(property, PROPERTY_OPTIONS);
});

test("a file in another format is rejected", async () => {
  const path = join(createTempDirectory({ page: "<!doctype html><p>Sign in" }), "page");
  await expect(readTensorIndex(path)).rejects.toThrow("truncated or corrupt");
});
