/** Merges ranked lists in round-robin order: all first items, then all second items, and so on. */
export const interleaveLists = <Item>(lists: Item[][]): Item[] =>
  lists
    .flatMap((list) => [...list.entries()])
    .sort(([firstRank], [secondRank]) => firstRank - secondRank)
    .map(([, item]) => item);
