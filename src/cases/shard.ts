import { UserError } from '../base/user-error.js';
import type { HookEntry } from '../corpus/entries.js';

/** Part `index` of `count`, from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** Splits by hook, so that each shard writes whole result files. The largest go first, each to the lightest shard. */
export function shardOf<Hook extends HookEntry>(hooks: Hook[], { index, count }: Shard): Hook[] {
  requireShard({ index, count });
  if (index > hooks.length) {
    throw new UserError(`shard ${index}/${count} has no cases`, {
      hint: `Shards split by hook, so use at most ${hooks.length}.`,
    });
  }
  const loads = Array.from({ length: Math.min(count, hooks.length) }, () => 0);
  const mine = new Set<Hook>();
  for (const hook of hooks.toSorted((a, b) => b.cases.length - a.cases.length)) {
    const least = Math.min(...loads);
    const lightest = loads.indexOf(least);
    loads[lightest] = least + hook.cases.length;
    if (lightest === index - 1) mine.add(hook);
  }
  return hooks.filter((hook) => mine.has(hook));
}

export function requireShard({ index, count }: Shard): void {
  if (!Number.isInteger(index) || !Number.isInteger(count) || index < 1 || index > count) {
    throw new UserError(`a shard is I/N with I from 1 to N, got ${index}/${count}`);
  }
}
