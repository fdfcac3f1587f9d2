/** The first item with each key, in their order. */
export function firstOfEach<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

/** By nearest rank. */
export function percentile(sorted: readonly number[], rank: number): number {
  return sorted[Math.ceil((sorted.length * rank) / 100) - 1] ?? Number.NaN;
}

interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value under a key, which is made and stored the first time. */
export function cached<Key, Value>(store: Store<Key, Value>, key: Key, make: () => Value): Value {
  const value = store.get(key) ?? make();
  store.set(key, value);
  return value;
}
