// `Date` supplies the local fields, because a time zone lookup in `Temporal` takes about 10 ms on first use.
export const formatLocalDate = (date: Date): string =>
  new Temporal.PlainDate(date.getFullYear(), date.getMonth() + 1, date.getDate()).toString();

/** Normalizes `published` to YYYY-MM-DD, YYYY-MM or YYYY. */
export function parsePublishedDate(published: string | null | undefined): string | undefined {
  if (!published) return undefined;
  const isoDate = /^\d{4}(-\d\d(-\d\d)?|$)/.exec(published.trim())?.[0];
  if (isoDate) return isoDate;
  // A numeric day and month have no fixed order, so a month name is required.
  const date = new Date(/[a-z]{3}/i.test(published) && /\d{4}/.test(published) ? published : Number.NaN);
  if (Number.isNaN(date.getTime())) return undefined;
  return /GMT|UTC/.test(published) ? date.toISOString().slice(0, 10) : formatLocalDate(date);
}
