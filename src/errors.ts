export type ErrorCode =
  | "usage"
  | "config"
  | "locked"
  | "store"
  | "no_model"
  | "model_unreachable"
  | "model_failed"
  | "search_failed"
  | "internal";

/** User-facing error. `message` joins `problem` and `fix`; `code` is stable. */
export class DossierError extends Error {
  override readonly name = "DossierError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, problem: string, fix = "", options?: { cause?: unknown }) {
    super(`${problem} ${fix}`.trim(), options);
    this.code = code;
  }
}

/** The innermost message, since HTTP clients wrap "connection refused" in "fetch failed". */
export function getErrorMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof DossierError || !error.cause) return error.message || String((error as { code?: string }).code);
  return getErrorMessage(error.cause);
}

export const getErrorCode = (error: unknown): string => String((error as { code?: unknown } | undefined)?.code);

/** Includes an exceeded quota or file size limit. SQLITE_IOERR_SHMSIZE is a failure to extend the WAL index. */
export const isDiskFull = (error: unknown): boolean =>
  /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)$/.test(getErrorCode(error));

export const isWriteDenied = (error: unknown): boolean =>
  /^(EROFS|EACCES|EPERM|SQLITE_READONLY)/.test(getErrorCode(error));

/** `file` is the database's path, if known. */
export function createStoreError(error: unknown, file?: string): DossierError {
  const subject = file ? `The store ${file}` : "The store";
  const createError = (problem: string, fix: string): DossierError =>
    new DossierError("store", `${subject} ${problem}.`, fix, { cause: error });
  if (isDiskFull(error)) return createError("cannot be written: the disk is full", "Free some space and try again.");
  if (/^(EROFS|SQLITE_READONLY)/.test(getErrorCode(error)))
    return createError("cannot be written: it is read-only", "Set DOSSIER_HOME to a writable directory.");
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(getErrorCode(error)))
    return createError(
      `is damaged: ${getErrorMessage(error)}`,
      "Restore dossier.sqlite from a backup, or move it aside.",
    );
  return createError(
    `failed: ${getErrorMessage(error)}`,
    "Check that DOSSIER_HOME is a writable directory with free space.",
  );
}

export function toDossierError(error: unknown): DossierError {
  if (error instanceof DossierError) return error;
  if (isDiskFull(error) || isWriteDenied(error) || /^(SQLITE_|ENOTDIR|EEXIST)/.test(getErrorCode(error)))
    return createStoreError(error);
  return new DossierError("internal", `Unexpected failure: ${getErrorMessage(error)}.`, "", { cause: error });
}

/** Servers echo a rejected key in their error text. */
export const redactSecret = (text: string, secret: string | undefined): string =>
  secret ? text.replaceAll(secret, "[key]") : text;
