const TRACKING_PARAMETER =
  /^(utm_\w+|fbclid|gclid|dclid|msclkid|yclid|igshid|mc_[ce]id|ref_src|ref|_ga|_hs\w+|spm|srsltid)$/i;

export const isWebUrl = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);

export const isLocalFile = (url: string): boolean => url.startsWith("file:");

export const getHostname = (url: string): string =>
  URL.canParse(url) ? new URL(url).hostname.replace(/^www\.|\.$/g, "") : "";

export const isOnSite = (url: string, domain: string): boolean => `.${getHostname(url)}`.endsWith(`.${domain}`);

export const isLoopbackUrl = (url: string): boolean =>
  /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);

export function stripTracking(input: string): string {
  const url = new URL(input);
  for (const name of [...url.searchParams.keys()]) if (TRACKING_PARAMETER.test(name)) url.searchParams.delete(name);
  url.hash = "";
  return url.href;
}

/** Returns a key that is equal for all URLs of the same page. */
export const getPageKey = (input: string): string =>
  isWebUrl(input) ? stripTracking(input).replace(/^https?:\/\/(www\.|m\.)?|\/(?=$|\?)/g, "") : input;

export const URL_IN_TEXT = /\b(?:[a-z][a-z\d+]{1,12}:\/\/|www\.)[^\s<>"“”，。；）、]+/gi;

function trimSentencePunctuation(url: string): string {
  const trimmedUrl = url.replace(/[.,;:!?'\]]{1,6}$/, "");
  return trimmedUrl.endsWith(")") && !trimmedUrl.includes("(")
    ? trimSentencePunctuation(trimmedUrl.slice(0, -1))
    : trimmedUrl;
}

export const extractUrls = (text: string): string[] => (text.match(URL_IN_TEXT) ?? []).map(trimSentencePunctuation);

export const extractWebUrls = (text: string): string[] =>
  extractUrls(text)
    .map((url) => url.replace(/^www\./i, "https://www."))
    .filter(isWebUrl);
