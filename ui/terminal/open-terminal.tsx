import { render } from "ink";
import { App } from "./app.tsx";
import { KeyboardContext } from "./hooks/use-key-handler.ts";
import { Keyboard } from "./keyboard.ts";
import { Session, type SessionOptions, type SessionOutcome } from "./session.ts";
import { ViewStore } from "./view-store.ts";

export type InitialCommand =
  | { kind: "home" | "runPicker" }
  | { kind: "research"; question: string }
  | { kind: "resume"; runId: string; answer?: string }
  | { kind: "followUp"; runId?: string };

function dispatchInitialCommand(session: Session, command: InitialCommand): void {
  if (command.kind === "research") session.startResearch(command.question);
  else if (command.kind === "resume") session.resumeRun(command.runId, command.answer);
  else if (command.kind === "followUp") session.startConversation(command.runId);
  else void session.showRuns(command.kind);
}

/** Runs the terminal UI until the user quits. */
export async function openTerminal(initialCommand: InitialCommand, options: SessionOptions): Promise<SessionOutcome> {
  const keyboard = new Keyboard(process.stdin, process.stdout);
  const view = new ViewStore();
  // `setImmediate` lets Ink render the final, empty frame before it unmounts.
  const session = new Session(view, options, () => setImmediate(() => app.unmount()));
  const restoreTerminal = (): void => keyboard.setRawInput(false);
  keyboard.setRawInput(true);
  process.once("exit", restoreTerminal);
  for (const signalName of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signalName, () => session.close());
  dispatchInitialCommand(session, initialCommand);
  const app = render(
    <KeyboardContext value={keyboard}>
      <App session={session} view={view} />
    </KeyboardContext>,
    { exitOnCtrlC: false },
  );
  await app.waitUntilExit();
  process.off("exit", restoreTerminal);
  restoreTerminal();
  return session.outcome;
}
