/** The first item with each key, in their order. */
export function firstOfEach<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

/** By nearest rank. */
export function percentile(sorted: readonly number[], rank: number): number {
  return sorted[Math.ceil((sorted.length * rank) / 100) - 1] ?? Number.NaN;
}
