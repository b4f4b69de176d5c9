/**
 * ONNX Runtime sends usage events to Microsoft unless this variable is set before it initializes.
 * Call this on the main thread: native code does not see a worker's copy of `process.env`.
 */
export function disableRuntimeTelemetry(): void {
  process.env.ORT_DISABLE_TELEMETRY = "1";
}

/** Rejects if the optional package onnxruntime-node is missing or has no binary for this platform. */
export async function loadRuntimeVersion(): Promise<string> {
  disableRuntimeTelemetry();
  return String((await import("onnxruntime-node")).env.versions.node);
}
