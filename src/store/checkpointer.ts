import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import type { Db } from "./database.ts";
import type { VersionedFormat } from "./versioned-format.ts";

export type StateFormat = VersionedFormat<Record<string, unknown>>;

/** Stores the state's format version in each checkpoint's metadata, and upgrades the state that a run resumes from. */
export class Checkpointer extends SqliteSaver {
  private readonly format: StateFormat;

  constructor(db: Db, format: StateFormat) {
    super(db);
    this.format = format;
  }

  override put(...[config, checkpoint, metadata]: Parameters<SqliteSaver["put"]>): ReturnType<SqliteSaver["put"]> {
    const versionedMetadata = { ...metadata, formatVersion: this.format.currentVersion };
    return super.put(config, checkpoint, versionedMetadata);
  }

  override async getTuple(...[config]: Parameters<SqliteSaver["getTuple"]>): ReturnType<SqliteSaver["getTuple"]> {
    const tuple = await super.getTuple(config);
    if (!tuple) return undefined;
    const { formatVersion = 1 } = { ...tuple.metadata } as { formatVersion?: number };
    tuple.checkpoint.channel_values = this.format.upgrade(tuple.checkpoint.channel_values, formatVersion);
    return tuple;
  }
}
