import type { Reason } from "../reasons.ts";

/** A table row whose `Column` fields hold a `Reason` as JSON. */
export type RowWithReasons<Entity, Column extends keyof Entity> = Omit<Entity, Column> & Record<Column, string | null>;

export const serializeReason = (reason: Reason | null): string | null => reason && JSON.stringify(reason);

export const deserializeReason = (json: string | null): Reason | null => (json ? JSON.parse(json) : null);
