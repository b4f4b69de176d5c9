import { availableParallelism } from "node:os";
import { parentPort, workerData } from "node:worker_threads";
import pLimit from "p-limit";
import type { TextPair } from "../types.ts";
import { loadClassifier } from "./onnx/classifier.ts";

const MAX_THREAD_COUNT = 4;

const classifyPairs = await loadClassifier(workerData, Math.min(MAX_THREAD_COUNT, availableParallelism()));
// Replies must keep the order of their requests.
const runSerially = pLimit(1);
parentPort?.on("message", (pairs: TextPair[]) =>
  runSerially(async () => parentPort?.postMessage(await classifyPairs(pairs))),
);
