import type { RunEvent, RunOutcomeEvent, RunProgressEvent } from "../../src/events.ts";
import { buildFindings } from "../../src/report/findings.ts";
import type { RunEventRepository, StoredEvent, StoredOutcome } from "../../src/store/run-events.ts";
import type { Store } from "../../src/store/store.ts";

const TRANSIENT_EVENT_TYPES = new Set<RunEvent["type"]>(["draft", "transfer", "waiting", "pace"]);

function omitFindings({
  type,
  result: { question, status, clarification, error, usage },
}: RunOutcomeEvent): StoredOutcome {
  return { type, result: { question, status, clarification, error, usage } };
}

/** Reverses `EventLog.record`. Only a `completed` outcome has findings. */
export function restoreEvent(store: Store, runId: string, event: StoredEvent): RunEvent {
  if (!("result" in event)) return { ...event, runId };
  const findings = buildFindings(event.type === "completed" ? store.runs.getReport(runId) : undefined);
  const folder = store.runs.getRunDirectory(runId);
  return { ...event, result: { id: runId, ...event.result, ...findings, folder }, runId };
}

/** Numbers and stores the events of one job. */
export class EventLog {
  /** Events that precede the run's row, or whose write failed. The next write includes them. */
  readonly unsavedEvents: StoredEvent[] = [];
  private readonly runId: string;
  private repository: RunEventRepository | undefined;
  private lastSequence = 0;

  constructor(runId: string) {
    this.runId = runId;
  }

  /** The caller must hold the run's lock, so that no other process assigns sequence numbers. */
  open(store: Store): void {
    this.repository = store.getEvents(this.runId);
    this.lastSequence += this.repository.getLastSequence();
  }

  record(event: RunProgressEvent | RunOutcomeEvent): RunEvent {
    const { runId } = this;
    if (TRANSIENT_EVENT_TYPES.has(event.type)) return { ...event, runId };
    const sequence = ++this.lastSequence;
    this.unsavedEvents.push({ ...("result" in event ? omitFindings(event) : event), sequence });
    this.flushEvents();
    return { ...event, runId, sequence };
  }

  private flushEvents(): void {
    if (!this.repository) return;
    try {
      for (const event of [...this.unsavedEvents]) {
        this.repository.append(event);
        this.unsavedEvents.shift();
      }
    } catch {
      // Subscribers must still receive the event. If the store stays unwritable, the run's next write fails the run.
    }
  }
}
