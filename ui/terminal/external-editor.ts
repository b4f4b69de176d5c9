import { spawnSync } from "node:child_process";
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Keyboard } from "./keyboard.ts";

const FILE_NAME = "question.txt";

/** Blocks until the editor exits, so that no frame is rendered over it. Returns the edited `text`. */
export function openExternalEditor(text: string, keyboard: Keyboard | undefined): string {
  using tempDirectory = mkdtempDisposableSync(join(tmpdir(), "dossier-"));
  const filePath = join(tempDirectory.path, FILE_NAME);
  const editorCommand = process.env.VISUAL || process.env.EDITOR || (process.platform === "win32" ? "notepad" : "vi");
  keyboard?.setRawInput(false);
  try {
    writeFileSync(filePath, text);
    // `editorCommand` can include arguments, as in "code --wait".
    spawnSync(`${editorCommand} ${FILE_NAME}`, { cwd: tempDirectory.path, shell: true, stdio: "inherit" });
    return readFileSync(filePath, "utf8").trimEnd();
  } finally {
    keyboard?.setRawInput(true);
  }
}
