import * as fc from "fast-check";
import { expect, test } from "vitest";
import { BLOCK_SIZE, quantizeBlocks } from "../../../../src/inference/onnx/quantize.ts";

const blockArbitrary = fc
  .tuple(
    fc.array(fc.integer({ min: -1e6, max: 1e6 }), { minLength: BLOCK_SIZE, maxLength: BLOCK_SIZE }),
    fc.integer({ min: -15, max: 0 }),
  )
  .map(([values, exponent]) => values.map((value) => value * 10 ** exponent));

test("each weight's error is at most half a step of its block, whatever the other blocks contain", async () => {
  const property = fc.property(fc.array(blockArbitrary, { minLength: 1, maxLength: 4 }), (blocks) => {
    const weights = Float32Array.from(blocks.flat());
    const { levels, scales } = quantizeBlocks(weights);
    const steps = blocks.map((block) => Math.max(...block.map(Math.abs)) / 127);
    const inaccurateWeights = weights.filter((weight, index) => {
      const blockIndex = Math.floor(index / BLOCK_SIZE);
      return !(Math.abs((levels[index] - 128) * scales[blockIndex] - weight) <= 0.501 * steps[blockIndex]);
    });
    expect(inaccurateWeights).toHaveLength(0);
  });
  await fc.assert(property, { seed: 7, numRuns: 200 });
});

test("a block of zeros has the zero point and a finite scale", () => {
  expect(quantizeBlocks(new Float32Array(BLOCK_SIZE))).toEqual({
    levels: new Uint8Array(BLOCK_SIZE).fill(128),
    scales: Float32Array.of(1),
  });
});
