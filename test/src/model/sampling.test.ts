import { expect, test } from "vitest";
import { ReliableModel } from "../../../src/model/reliable-model.ts";
import { getSamplingParameters } from "../../../src/model/sampling.ts";

const LOOPING_REPLY = "The tower is tall and white. ".repeat(40);

test.for([
  ["the default", "qwen3:4b-instruct", undefined, ["Yes."], [0.7]],
  ["greedy", "qwen3:4b-instruct", true, ["Yes."], [0]],
  ["greedy after a loop", "qwen3:4b-instruct", true, [LOOPING_REPLY, "Yes."], [0, 0.7]],
  ["greedy on a thinking model", "qwq", true, ["Yes."], [0.6]],
])("the temperature for %s", async ([, name, greedy, replies, expectedTemperatures]) => {
  const temperatures = [];
  const engine = {
    name,
    contextTokens: 8192,
    async *stream(request) {
      temperatures.push(getSamplingParameters(request).temperature);
      yield { text: replies[temperatures.length - 1] };
    },
  };
  const model = new ReliableModel(engine, {
    log: { getStepResult: () => undefined, recordStep: () => {} },
    emit: () => {},
    signal: new AbortController().signal,
    stallTimeoutMs: 60_000,
  });
  const messages = () => [{ role: "user", content: "Is the tower tall?" }];
  await model.ask({ key: "test", label: "test", maxTokens: 1000, itemCount: 0, messages, greedy });
  expect(temperatures).toEqual(expectedTemperatures);
});
