import { DossierError } from "../errors.ts";

/** The format of a stored JSON value. Versions start at 1. */
export class VersionedFormat<Value> {
  readonly currentVersion: number;
  private readonly name: string;
  private readonly upgraders: ((value: Value) => Value)[];

  /** `upgraders[0]` converts version 1 to version 2, and so on. A released upgrader is never edited. */
  constructor(name: string, upgraders: ((value: Value) => Value)[]) {
    this.name = name;
    this.upgraders = upgraders;
    this.currentVersion = upgraders.length + 1;
  }

  upgrade(value: Value, version: number): Value {
    if (version > this.currentVersion)
      throw new DossierError(
        "store",
        `The ${this.name} was written by a newer Dossier: its format is ${version}, and this version reads up to ${this.currentVersion}.`,
        "Upgrade Dossier to open it.",
      );
    return this.upgraders.slice(version - 1).reduce((upgraded, applyUpgrader) => applyUpgrader(upgraded), value);
  }
}
