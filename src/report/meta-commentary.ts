import { capitalizeFirst } from "../text/sanitize.ts";

const MARKERS = String.raw`(?:\[\d[\d, –-]{0,20}\](?:,? and |, ?| )?){1,8}`;
const PROVIDED_ADJECTIVE = "(?:provided|given|above|available)";
const GENERIC_SOURCE_NOUN = "(?:texts?|information|context|sources?)";
/** A reference to the passages in the prompt: "the provided text", "passages [2] and [3]". */
const EVIDENCE = `(?:(?:(?:the|these|this|both) )?(?:${PROVIDED_ADJECTIVE} (?:passages?|${GENERIC_SOURCE_NOUN})|${GENERIC_SOURCE_NOUN} ${PROVIDED_ADJECTIVE}|passages?(?: ${PROVIDED_ADJECTIVE})?|the text|sources?(?= \\[))(?: ?${MARKERS})?|${MARKERS}(?:passages?\\b)?)`;
const REPORTING_VERB = "(?:state|say|mention|note|suggest|indicate|show|reveal|explain|highlight|add|confirm)s?";
const INFERENCE_PHRASE = "(?:we (?:know|learn|(?:can )?see)|it is (?:stated|mentioned|clear))";
const ATTRIBUTION_PHRASE =
  "(?:according to|based on|(?:as|which is) (?:stated|mentioned|noted|described|shown|seen|found|supported) (?:in|by))";

const LEADING_ATTRIBUTION = new RegExp(
  String.raw`(^|^[\p{L} ]{1,40}[:,] )(?:(?:${ATTRIBUTION_PHRASE}|from|in) ${EVIDENCE} ?, ?(?:${INFERENCE_PHRASE} that )?|${EVIDENCE} ?(?:also |further |both )?${REPORTING_VERB} (?:that |the answer[:.] |(?=(?:the|an?) .*\b(?:is|was|are|were|has|had)\b)))(.*)`,
  "isu",
);
const PARENTHETICAL_ATTRIBUTION = new RegExp(
  `(?:,? ${ATTRIBUTION_PHRASE}|(?<=\\()see) ${EVIDENCE}(?= ?(?:[,.)]|$))`,
  "gi",
);
const LABEL = /^(?:(?:answer|section|summary|passages?|from the [^:]{1,60} passage):|yes,(?= the passages? ))\s*(.*)/is;

/** "Passage [3] says that it rained" becomes "It rained". */
export const stripAttribution = (sentence: string): string =>
  sentence
    .replace(LABEL, (_, rest) => capitalizeFirst(rest))
    .replace(LEADING_ATTRIBUTION, (_, prefix, rest) => prefix + (prefix.endsWith(", ") ? rest : capitalizeFirst(rest)))
    .replace(PARENTHETICAL_ATTRIBUTION, "");

const META_COMMENTARY_PATTERNS = [
  new RegExp(String.raw`NO_EVIDENCE|\bpassages? ${MARKERS}(?!and\b)\p{L}|\b(provided|given) passages\b`, "iu"),
  /^(this|the) (part|section)( of the report)? (refers|is about|describes|covers)/i,
  /\b(first|second|third|fourth|fifth|sixth|last|final|next|another|one|each) passage\b(?! (of|through|to|across)\b)/i,
  /^this (information|answer) (comes|is (taken|found|based|stated))/i,
  new RegExp(
    String.raw`^(the|these|this) (other |remaining )?passages? (also |only )?(${REPORTING_VERB}|(do|provide|discuss|describe|contain|cover|focus|refer|give|offer|list)(e?s)?)\b`,
    "i",
  ),
  /^(parts of the report|question):|^from [^:]{1,80}:$/i,
  /\b(the|these|provided|given|above) (passages?|texts?|context|information|sources?)( provided| given| above)? (do(es)? ?n[o']t|contains? no|lacks?)/i,
  /\b(not|no \w+( \w+)?) (\w+ ){0,2}(mentioned|specified|provided|stated|given|available|found|detailed|described|discussed) in the ((provided|given|above) )?(passages?|texts?|context|sources?)( provided| given)?( ?[,.[]|$)/i,
  /\b(no passages?|none of the passages) (states?|mentions?|says?|gives?|provides?)\b/i,
  /^there is no (\w+ )?(information|mention)|^(I('m| am) sorry|I (do not|don't|cannot|can't|could not))/i,
];

/** Returns true if `sentence` is about the prompt, such as "the passages do not say". */
export function isMetaCommentary(sentence: string): boolean {
  const strippedSentence = stripAttribution(sentence).replace(/^(\[\d+\]\s*)+/, "");
  return META_COMMENTARY_PATTERNS.some((pattern) => pattern.test(strippedSentence));
}
