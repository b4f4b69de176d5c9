import type { Database } from "better-sqlite3";
import { addBlockStructure } from "./migrations/add-block-structure.ts";
import { addLocators } from "./migrations/add-locators.ts";
import { addReasonCodes } from "./migrations/add-reason-codes.ts";
import { addRunEvents } from "./migrations/add-run-events.ts";
import { addVisibility } from "./migrations/add-visibility.ts";
import { createTables } from "./migrations/create-tables.ts";

/** Applied in order, in one transaction; `user_version` counts those applied. A released migration is never edited. */
export const MIGRATIONS: ((db: Database) => void)[] = [
  createTables,
  addVisibility,
  addRunEvents,
  addBlockStructure,
  addReasonCodes,
  addLocators,
];
