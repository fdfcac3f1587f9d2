export interface Shrunk<Item> {
  items: Item[];
  /** False if the tries ran out before each item was shown to be needed. */
  isLeast: boolean;
}

/** Finds few items with which `holds` is still true, as it is with all of them. It drops all, then halves, and so on down. */
export async function shrink<Item>(
  all: Item[],
  holds: (items: Item[]) => Promise<boolean>,
  tries = Infinity,
): Promise<Shrunk<Item>> {
  let [kept, left] = [all.map((item) => ({ item })), tries];
  // The list grows as runs are split.
  const runs = kept.length > 0 ? [kept] : [];
  for (let run = runs.pop(); run; run = runs.pop()) {
    if (left-- <= 0) return { items: kept.map(({ item }) => item), isLeast: false };
    const dropped = new Set(run);
    const rest = kept.filter((each) => !dropped.has(each));
    const half = Math.ceil(run.length / 2);
    if (await holds(rest.map(({ item }) => item))) kept = rest;
    else if (run.length > 1) runs.push(run.slice(0, half), run.slice(half));
  }
  return { items: kept.map(({ item }) => item), isLeast: true };
}
