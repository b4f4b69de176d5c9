import { getHostname } from "../../text/url.ts";
import type { Source } from "../../types.ts";

const INSTITUTIONAL_HOST = /\.(gov|edu|int|mil)$|\.(gov|ac|edu|nhs)\.[a-z]{2}$|(^|\.)(europa\.eu|nhs\.uk)$/;
const SCHOLARLY_PATH = /\/(doi|articles?|abs|pmc)\/.*\d{4}|\/10\.\d{4}\//;
const ESSAY_OR_FORUM_HOST = /essay|homework|coursehero|studocu|studymode|bartleby|quizlet|brainly|quora|answers\./;
const SHOP_PATH = /\/(shop|store|products?|cart|dp|listing)\//;

/** 1 for an institution or a journal, -1 for an essay mill, a question site or a shop, and otherwise 0. */
export function rateSource({ url }: Source): number {
  const hostname = getHostname(url);
  if (ESSAY_OR_FORUM_HOST.test(hostname) || SHOP_PATH.test(url)) return -1;
  return Number(INSTITUTIONAL_HOST.test(hostname) || SCHOLARLY_PATH.test(url));
}
