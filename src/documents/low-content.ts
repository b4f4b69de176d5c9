import type { Reason } from "../reasons.ts";
import { countSharedTerms, extractTerms, extractWords } from "../text/terms.ts";
import type { Page } from "../types.ts";

const MIN_WORDS = 6;
const MAX_ACCESS_WALL_WORDS = 120;
/** A title alone identifies an error page only up to this length. */
const MAX_ERROR_PAGE_WORDS = 300;
const SAMPLE_PASSAGES = 30;
const ACCESS_WALL_PATTERN =
  /\b(accept|use[sd]?|allow|enable|consent to) (all |of |our )?cookies|cookie (settings|preferences|policy)|enable javascript|captcha|access denied|are (you )?(a )?human|not a robot|checking your browser|(subscribe|sign in|log in) to (continue|read)/i;
const BOT_CHECK_TITLE =
  /^((just|one) (a )?moment(,? please)?|please wait|attention required|(security|browser|bot|human) (check|verification)|checking your (browser|connection)|verify(ing)? (that )?you are (a )?human|are you a (robot|human)|making sure you.re not a bot|pardon our interruption|access denied|too many requests|ddos-guard|einen moment( bitte)?|un (instant|momento))$/i;
const BOT_CHECK_TEXT =
  /\b(protected (against|from)|detected) (automated|unusual|bots?\b)|unusual (traffic|activity) from your|(verify|confirm|prove)\w* (that )?you(.re| are) (not )?(a )?(human|real|bot|robot|person)|your (browser|device|connection) is (being (checked|verified)|solving)|security of your connection|\bray id\b/i;
const NOT_FOUND_TITLE =
  /^((oops|sorry|error|fehler|erreur)\W*)?((404|410)(\W*error)?\W*)?((th(e|is|at) )?(page|file|article|content|document|product) (was |is )?(not found|(can.?t|cannot|could not) be found|does ?n.t exist|(not |un|no longer )available)|not found|nothing found|seite nicht gefunden|page (introuvable|non trouvée)|página (no|não) encontrada|pagina (non trovata|niet gevonden)|страница не найдена|ページが見つかりません(でした)?|页面(不存在|未找到)|(?<=(404|410)(\W*error)?\W*))(\W*404\W*)?$/i;
const NOT_FOUND_TEXT =
  /\b(we|I) (could ?n.t|can.?t|cannot|were unable to) (seem to )?find (th(e|at|is) page|what you)|\b(page|article) (that )?you( a|.| we)?\w{0,4} (looking for|requested|asked for) (\w+ ){0,3}(not|.{0,5}n.t|cannot|no longer|moved|removed)\b|\bthis page (does ?n.t exist|no longer exists|has been removed)/i;

/** Returns a reason if `texts` are too short, or are a cookie or login prompt. */
export function detectLowContent(texts: string[]): Reason | undefined {
  const leadingText = texts.slice(0, SAMPLE_PASSAGES).join(" ");
  const wordCount = extractWords(leadingText).length;
  if (wordCount < MAX_ACCESS_WALL_WORDS && ACCESS_WALL_PATTERN.test(leadingText)) return { code: "access_wall" };
  return wordCount < MIN_WORDS ? { code: "low_content" } : undefined;
}

/** Returns true if `text` has few of the terms of `expectedText`. Too short an `expectedText` is inconclusive. */
function lacksTerms(text: string, expectedText: string, minTermCount: number): boolean {
  const expectedTerms = new Set(extractTerms(expectedText));
  const sharedCount = countSharedTerms(expectedTerms, new Set(extractTerms(text)));
  return expectedTerms.size >= minTermCount && sharedCount < expectedTerms.size / 3;
}

/**
 * Returns a reason if `page` is too short or stands in for the content, as a bot check or an error page with
 * status 200 does. In any language, such a page is short and matches neither the title nor the snippet of `hit`.
 */
export function detectPlaceholderPage(page: Page, hit?: { title: string; snippet: string }): Reason | undefined {
  const passages = page.blocks.slice(0, SAMPLE_PASSAGES);
  const texts = passages.map(({ text }) => text);
  const text = texts.join(" ");
  const wordCount = extractWords(text).length;
  if (wordCount >= MAX_ERROR_PAGE_WORDS) return undefined;
  const isShort = wordCount < MAX_ACCESS_WALL_WORDS;
  const titles = [page.title, passages[0]?.heading ?? ""]
    .flatMap((title) => title.split(/\s[-–—|·›]\s/))
    .map((title) => title.replace(/[\s.…!?]+$/, ""));
  const matchesPage = (titlePattern: RegExp, textPattern: RegExp): boolean =>
    titles.some((title) => titlePattern.test(title)) || (isShort && textPattern.test(text));
  if (matchesPage(BOT_CHECK_TITLE, BOT_CHECK_TEXT)) return { code: "bot_check" };
  if (matchesPage(NOT_FOUND_TITLE, NOT_FOUND_TEXT)) return { code: "page_not_found" };
  const lowContentReason = detectLowContent(texts);
  if (lowContentReason || !isShort || !hit) return lowContentReason;
  const labelledText = [page.title, ...passages.map(({ heading }) => heading), text].join(" ");
  const isUnrelated = lacksTerms(labelledText, hit.title, 2) && lacksTerms(labelledText, hit.snippet, 5);
  return isUnrelated ? { code: "unexpected_page" } : undefined;
}
