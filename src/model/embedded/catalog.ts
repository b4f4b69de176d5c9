import { totalmem } from "node:os";

export const ENGINE_VERSION = "3.22.3";

export interface EmbeddedDownload {
  model: string;
  modelGigabytes: number;
  engineMegabytes: number;
}

const MODELS = [
  { minMemoryGb: 30, model: "Qwen/Qwen3-8B-GGUF/Qwen3-8B-Q4_K_M.gguf", modelGigabytes: 5.0 },
  { minMemoryGb: 7, model: "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf", modelGigabytes: 2.5 },
];
const SMALLEST_MODEL = { model: "Qwen/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q8_0.gguf", modelGigabytes: 1.8 };

/** Returns the default model and the download sizes for a machine with `memoryBytes` of RAM. */
export function getEmbeddedDownload(memoryBytes = totalmem()): EmbeddedDownload {
  const { model, modelGigabytes } =
    MODELS.find(({ minMemoryGb }) => memoryBytes >= minMemoryGb * 2 ** 30) ?? SMALLEST_MODEL;
  return { model, modelGigabytes, engineMegabytes: 170 };
}

/** The Vulkan build supports NVIDIA, AMD and Intel GPUs and is much smaller than the CUDA build. */
export const BUILDS_BY_PLATFORM: Record<string, string[]> = {
  "darwin arm64": ["mac-arm64-metal"],
  "darwin x64": ["mac-x64"],
  "linux x64": ["linux-x64", "linux-x64-vulkan"],
  "linux arm64": ["linux-arm64"],
  "win32 x64": ["win-x64", "win-x64-vulkan"],
  "win32 arm64": ["win-arm64"],
};
