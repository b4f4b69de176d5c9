/** Aborts on the first termination signal, so that the command can print how to resume. The second exits at once. */
export function createInterruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const signalName of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signalName, () => (controller.signal.aborted ? process.exit(130) : controller.abort()));
  return controller.signal;
}
