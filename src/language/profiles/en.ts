import type { LanguageProfile } from "../language-profile.ts";
import { NEUTRAL_PROFILE } from "./neutral.ts";

const OUTPUT_NOUNS = "report|answer|response|reply|summary|overview|essay|text|output";
const CARDINALS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen`;
const ORDINALS = `zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`;
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";

const assignValues = (words: string, start = 0, step = 1): Record<string, number> =>
  Object.fromEntries(words.split(/\s+/).map((word, index) => [word, start + index * step]));

export const ENGLISH: LanguageProfile = {
  ...NEUTRAL_PROFILE,
  code: "en",
  hasStopWords: true,
  functionWords: `a about above after again against all also although am among an and another any are as at be
    because been before being below between both but by can could did do does doing done during each either else even
    ever few for from further had has have having he her here hers herself him himself his how however i if in into
    is it its itself just may me might more most much must my neither no nor not now of off on once only onto or
    other others our out over own per s same shall she should since so some such t than that the their theirs them
    themselves then there therefore these they this those though through thus to too under until up upon us very via
    was we were what when where whereas whether which while who whom whose why will with within without would yet you
    your many`,
  contentHomographs: "war son hat die pour come comment den per par dove",
  inconclusiveWords: "war son hat die pour come comment met men op os un est ai",
  irregularForms: `born:birth wrote:write written:write built:build won:win led:lead began:begin begun:begin
    sang:sing sung:sing died:death die:death dies:death dead:death made:make became:become took:take taken:take
    held:hold came:come went:go gave:give given:give sold:sell grew:grow grown:grow fell:fall rose:rise lost:lose
    met:meet left:leave paid:pay taught:teach spent:spend ran:run children:child men:man women:woman wife:marry
    husband:marry spouse:marry marriage:marry`,
  requestWords: `tell give find information info overview explain describe please want need know looking interested
    like`,
  abbreviationsBeforeName: `mr mrs ms dr prof st mt ft gen col lt sgt capt rev hon sen rep gov pres messrs vs v cf
    e.g i.e shri smt`,
  abbreviationsBeforeNumber: `no nos fig figs vol pp p ch sec art approx ca c est jan feb mar apr jun jul aug sep
    sept oct nov dec`,
  finalAbbreviations: "inc ltd co corp jr bros etc al a.m p.m ph.d",
  sentenceOpeners: "The This That These Those It Its He She They We In On At As A An But However",
  commonOpeners: `according additionally afterwards along alongside altogether apart around based besides beyond
    certain common compared consequently critics currently data despite due early earlier eight estimates evidence
    examples experts finally first five following four furthermore given hence historians indeed instead key large
    last later like likewise local main major meanwhile modern moreover much nevertheless new next nine nonetheless
    note one overall people prior recent regardless research researchers results scholars scientists second seven
    several similar six small sometimes soon still studies ten third three throughout today together total two unlike
    use various well whenever work yes every often almost`,
  ordinalSuffixes: "st nd rd th",
  ambiguousMonthNames: "may march mar jan sep sept august",
  datePrepositions: "in of until since from by early late",
  confirmationPhrases: `y, yes, yeah, yep, yup, sure, ok, okay, alright, all right, fine, good, great, perfect, correct,
    right, exactly, agreed, approve, approved, lgtm, go ahead, go on, go for it, do it, do, proceed, continue,
    carry on, of course, absolutely, sounds good, looks good, sounds great, looks great, that s right, that s fine,
    that is right, that works`,
  courtesyPhrases: "please, thanks, thank you, thx, a lot, so much, very much, many thanks",
  greetingPhrases: `(?:hello|hi|hey)(?: there| dossier| everyone| again)?, howdy, greetings, good morning,
    good afternoon, good evening, bye, goodbye, cheers, how are you, how are you doing, how are you today,
    how s it going, what s up, who are you, are you there, what can you do, can you help, can you help me,
    i have a question, any ideas, in advance`,
  countryAliases: `us usa america american states, uk britain british england english kingdom,
    netherlands dutch holland, france french, spain spanish, greece greek, denmark danish, switzerland swiss,
    wales welsh, ireland irish, poland polish, finland finnish, ussr soviet`,
  languagePrepositions: "in",
  nonNames: "mr|mrs|ms|dr|prof|sir|(?:mon|tues|wednes|thurs|fri|satur|sun)day|bce?|ad|ce|earth",
  commonWordSuffixes: "ly|ar|ing|ed|tions?|sions?|ments?|ness|ity|ities|ive|ous|ful|ers|ists|[ae]nces?|al|able",
  demonymSuffixes: "ean|ian|ese|ish|ican",
  negationCues: String.raw`\b(?:not(?! (?:only|just|until))|no(?![.-])|never|none|neither|nor|cannot)\b|n['’]t\b`,
  questionWords: "who|whom|whose|when|where|which|what|how|in what|in which",
  conjunctions: "and",
  hedges: "about|around|approximately|roughly|nearly|almost|some|over|under|than|least|estimated|circa",
  signposts: String.raw`\b(this (section|report|overview|table)|the following(?! (year|day|week|month|morning|season|
    century))|as follows|(listed|shown|given|see|table) below|in (summary|short)|worth (noting|a closer)|
    several (factors|reasons|points))\b`,
  connectives: String.raw`(?:however|moreover|furthermore|additionally|in addition|also|therefore|thus|consequently|
    as a result|nevertheless|nonetheless|in contrast|by contrast|on the other hand|similarly|likewise|meanwhile|
    for example|for instance|instead|conversely|despite this)\s*,\s*|(?:but|yet|and)\s+`,
  identifications: "^the .+ (where|which|that|who|whom|whose) .+ (is|was)$",
  namingQuestions: String.raw`^((\S+ ){1,3}(is|was)( (considered|called|the (name|title) of))?|name)$`,
  personalQuestions: String.raw`\b(can|may|must|do|should|am|are|if) (i|my|we|our)\b.*\?$`,
  singleFactQuestions: String.raw`(^|\. )(who|whom|whose|when|where|which|what|in (what|which)|how (many|much|long|tall|
    high|old|far|big)|is|was|are|were|did|does)\b|\b(what|which|whom?|how many|(in|at) where)\b|\b(when|where)\?$|^name (of )?the\b|
    ^(the )?(first|last) time\b|^tell me the \w+ of\b`,
  namedAnswerQuestions: String.raw`^(what|which) (\w+ )?\w*[^s\W] (did|was)\b(?!.*\b(and|why|how)\b)|^what .* (in|with|by|after)\?$|
    \b(whom?|when|where|what( \w+)?)\?$(?<!\b(and|why|how)\b.*)`,
  broadQuestions: String.raw`\b(overview|history|compar\w+|explain|describe|analy[sz]\w+|what (caused|led to)|causes|
    benefits|risks|(dis)?advantages|drawbacks|dangers|challenges|factors|reasons|implications|significance|importance|
    current state|effects|impacts?|consequences|pros|differences?|versus|vs|why|how (does|do|did|can|to|has|have|would)|
    trends|best|options|strategies|about|research|report|should|would you|can you|your|imagine|suppose|really|
    meaning of|views? on|if (i|we|an?|my)|what happens|what (types|kinds)|what are (the )?(main|key|\w+s of)|most important)\b|
    \b(what|how|who|when)\b.*(, (and )?(what|how|which)| and (what|how))\b|^(what|who) (is|are|was|were) (the |an? )?\S+( \S+)?$`,
  howToQuestions: String.raw`^how (to|(do|can|would|should) (i|we|you|one)) (?!know|tell)|\b(steps|procedure) (to|for)\b`,
  anaphoricOpeners: String.raw`^(it(?! (is|was) (\w+ ){1,2}(to|that|for)\b)|its|this|these|those|they|their|he|his|she|her|such|
    the (former|latter)|both(?! .* and\b)|other|another)\b`,
  selfReferences: String.raw`\b([Ww]e|[Oo]ur(?! \p{Lu})|([Tt]his|[Tt]he present) (study|article|paper|review|post|chapter|guide|page)|
    [Tt]he (article|passages?|text|author)\b(?! of))\b`,
  trailingClauses: String.raw`, (which|where|while|whereas|but|so|as|because|since|with|and|\w+ing(?<!including))\b|; |
    \s(because|due to|in order to|by \w+ing|to (ensure|avoid|prevent)|and (is|are|was|were|has|have|can|may|should))\b`,
  subordinateOpeners: "^(if|when|while|although|because|since|as|for|in|to|by|after|before|unlike|despite) [^,]*$",
  comparisons: `^(?:please )?(?:compare|how do) (?<itemList>[^.?:]+?)(?: (?:compare|differ))?
    (?:,? (?:by|on|in terms of|regarding|with respect to|(?<=differ )in)|:) (?<attributeList>[^.?]+)[.?]?$`,
  choiceQuestions: String.raw`^(?=.*( or |\bof the two\b))(which|who|what|was|is|did)\b.*
    \b(first|more|most|fewer|(old|young|earli|lat|larg|small|bigg|long|short|tall|high)(er|est))\b`,
  intentCues: String.raw`\b(who|when|where|why|which|how|overview|history|compare|explain)\b`,
  backReferences: String.raw`\b(it|its|this|that|these|those|they|them|their|he|she|his|her|above)\b`,
  followUpCues: String.raw`^(and|but|so|what about|how about)\b|\b(that|this|those|these|it|its|he|she|his|her|him|
    they|them|their|there|then)\b`,
  questionLabels: String.raw`(?:^|\b(?:my|our|the) )(?:(?:actual|real|main|research) )?(?:question|request|
    task)(?:(?: is)?: | is,? (?=wh|how\b))`,
  requestVerbs: String.raw`please|tell|give|explain|describe|find|research|investigate|compare|list|summari[sz]e|
    analy[sz]e|evaluate|write|provide|identify|help me|(?:can|could) you|(?:what|how|who|why|where|which|
    when)(?: \p{L}+)? (?:is|are|was|were|do|does|did|can|should)|(?:i|we)(?: would|['’]d)? (?:want|need|
    like) (?:to (?:know|understand|find)|you to|an? (?:${OUTPUT_NOUNS}))`,
  politenessMarkers: "please",
  commandVerbs: "write|answer|reply|respond|keep|make|limit|give|provide|use",
  commandObjects: `it|this|everything|(?:the|your) (?:whole |final )?(?:${OUTPUT_NOUNS})`,
  outputNouns: OUTPUT_NOUNS,
  upperBounds: String.raw`at most|no (?:more|longer) than|not more than|(?:less|fewer) than|under|below|within|up to|
    (?:a )?max(?:imum|imal|imaal|\.)?(?: of)?:?`,
  lowerBounds: String.raw`at least|no (?:less|fewer) than|more than|over|(?:a )?min(?:imum|\.)?(?: of)?:?`,
  approximations: String.raw`about|around|roughly|approx(?:imately|\.)?|exactly|between`,
  wordNouns: "words",
  commandPrepositions: "in|to",
  lengthPrepositions: "in|using",
  monthNames: `january jan, february feb, march mar, april apr, may, june jun, july jul, august aug,
    september sep sept, october oct, november nov, december dec`,
  numberWords: {
    ...assignValues(CARDINALS),
    ...assignValues(ORDINALS),
    ...assignValues(TENS, 20, 10),
    dozen: 12,
    twice: 2,
  },
  scaleWords: [
    [1e12, "trillions?|tn"],
    [1e9, "billions?|bn|b"],
    [1e7, "crores?"],
    [1e6, "millions?|mn"],
    [1e5, "lakhs?"],
    [1e3, "thousands?|k"],
    [100, "hundred"],
  ],
  answerTypes: [
    [/\b(when|what (year|date|day|decade|century)|which year)\b/i, /\b(1\d|20)\d\d\b|century/],
    [
      /\bhow (many|much|long|tall|high|old|far|big|large)\b|percent|population/i,
      /\d|\b(two|three|four|five|six|seven|eight|nine|ten)\b/,
    ],
    [/\bwho(m|se)?\b/i, /[a-z,] \p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+/u],
  ],
};
