import type { EngineRequest } from "./types.ts";

export interface SamplingParameters {
  temperature: number;
  topP: number;
  topK: number;
  presencePenalty: number;
}

/** Greedy decoding causes repetition in a thinking model, and would reproduce a loop on the retry. */
function getTemperature({ thinking, discourageRepeats, greedy }: EngineRequest): number {
  if (thinking) return 0.6;
  return greedy && !discourageRepeats ? 0 : 0.7;
}

/** Qwen's recommended values. The presence penalty hinders copying names and figures, so it applies only after a loop. */
export const getSamplingParameters = (request: EngineRequest): SamplingParameters => ({
  temperature: getTemperature(request),
  topP: request.thinking ? 0.95 : 0.8,
  topK: 20,
  presencePenalty: request.discourageRepeats ? 1.5 : 0,
});
