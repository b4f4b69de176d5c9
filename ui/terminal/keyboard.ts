import { emitKeypressEvents, type Interface, type Key } from "node:readline";
import { KEY_BINDINGS, type KeyAction, type KeyPress } from "./key-bindings.ts";

/** Returns true if it consumed `keyPress`, which stops propagation. */
export type KeyHandler = (keyPress: KeyPress) => boolean | undefined;

const KEY_NAME_ALIASES: Record<string, string> = { return: "enter", enter: "ctrl+j", escape: "esc" };
const ACTIONS_BY_KEY = new Map(
  Object.entries(KEY_BINDINGS).flatMap(([action, keys]) => keys.map((key) => [key.toLowerCase(), action as KeyAction])),
);
const BRACKETED_PASTE = { enable: "\u001b[?2004h", disable: "\u001b[?2004l" };

/**
 * Decodes stdin with `node:readline`. Ink's `useInput` delivers "text\r" or a repeated Ctrl+W in one read as a single
 * string, which loses keys over a slow connection. Its `usePaste` would start a second reader on the same stream.
 */
export class Keyboard {
  private readonly stdin: NodeJS.ReadStream;
  private readonly stdout: { write(text: string): unknown };
  private readonly handlers: { handler: KeyHandler; priority: number }[] = [];
  private pasteBuffer: string | undefined;
  private isUnbracketedPaste = false;

  constructor(stdin: NodeJS.ReadStream, stdout: { write(text: string): unknown }) {
    this.stdin = stdin;
    this.stdout = stdout;
    // Without bracketed paste mode, a line break in the middle of one read identifies a paste.
    stdin.on("data", (data) => {
      this.isUnbracketedPaste = /[\r\n]./s.test(String(data)) && !String(data).includes("\u001b");
    });
    emitKeypressEvents(stdin, { escapeCodeTimeout: 50 } as unknown as Interface);
    stdin.on("keypress", (text: string | undefined, key: Key) => this.decodeKey(text, key));
  }

  private decodeKey(text: string | undefined, { name = "", ctrl, meta }: Key): void {
    if (name === "paste-start") this.pasteBuffer = "";
    else if (name === "paste-end") {
      this.dispatchKeyPress({ text: this.pasteBuffer ?? "" });
      this.pasteBuffer = undefined;
    } else if (this.pasteBuffer !== undefined) this.pasteBuffer += text ?? "";
    else if (this.isUnbracketedPaste && text) this.dispatchKeyPress({ text });
    else {
      const action = ACTIONS_BY_KEY.get(KEY_NAME_ALIASES[name] ?? `${ctrl ? "ctrl+" : ""}${meta ? "alt+" : ""}${name}`);
      if (action) this.dispatchKeyPress({ action });
      else if (text && !ctrl && !meta) this.dispatchKeyPress({ text });
    }
  }

  private dispatchKeyPress(keyPress: KeyPress): void {
    this.handlers.toSorted((a, b) => b.priority - a.priority).some(({ handler }) => handler(keyPress));
  }

  /** Handlers with a higher `priority` run first. Returns a function that removes `handler`. */
  addHandler(handler: KeyHandler, priority: number): () => void {
    const entry = { handler, priority };
    this.handlers.push(entry);
    return () => void this.handlers.splice(this.handlers.indexOf(entry), 1);
  }

  setRawInput(isEnabled: boolean): void {
    this.stdin.setRawMode?.(isEnabled);
    this.stdout.write(isEnabled ? BRACKETED_PASTE.enable : BRACKETED_PASTE.disable);
    if (isEnabled) this.stdin.resume?.();
    else this.stdin.pause?.();
  }
}
