// NUL replaces an instruction that has already been parsed.
export const CLAUSE_START = String.raw`(?<=(?:^|[.!?,;:(\n\0。？！，]| [–—-]) {0,2})`;
export const CLAUSE_END = String.raw`(?= {0,2}(?:$|[.!?,;:)\n\0。？！，]))`;
