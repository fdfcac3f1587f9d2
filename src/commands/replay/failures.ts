// The failures of hooks that an agent recorded in its transcripts, and showed to nobody.
import type { PastLine } from '../../agents/transcript.js';
import { textOf } from '../../base/fields.js';
import { cached } from '../../base/lists.js';
import { capped } from '../../base/quoting.js';
import type { Hook } from '../../project/hook.js';
import { masked, shortened } from './private.js';
import type { Replayed } from './result.js';

type Failure = NonNullable<PastLine['failure']>;

export class PastFailures {
  private readonly byHook = new Map<
    string,
    { events: Set<string>; count: number; time: number; error: string }
  >();
  /** A resumed session repeats the lines of the one before. */
  private readonly seen = new Set<string>();

  constructor(private readonly hooks: Hook[]) {}

  add(failure: Failure, time: number): void {
    const { id, event, error } = failure;
    if (id !== undefined && this.seen.size === this.seen.add(id).size) return;
    const own = cached(this.byHook, this.nameOf(failure), () => ({
      events: new Set<string>(),
      count: 0,
      time,
      error,
    }));
    own.events.add(event);
    own.count++;
    if (!(time < own.time)) Object.assign(own, { time: Number.isNaN(time) ? own.time : time, error });
  }

  async result(): Promise<Replayed['failures']> {
    const all = [...this.byHook].toSorted(([, a], [, b]) => b.count - a.count);
    const texts = await masked(all.map(([hook, { error }]) => shortened({ hook, error })));
    return all.map(([hook, { events, count, time }], index) => ({
      hook: this.hooks.some(({ name }) => name === hook) ? hook : capped(textOf(texts[index]?.hook), 200),
      events: [...events],
      count,
      last: Number.isNaN(time) ? null : new Date(time).toISOString(),
      error: capped(textOf(texts[index]?.error).split('\n\n', 1)[0] ?? '', 500),
    }));
  }

  // The agent shows a hook by its status message, if it has one.
  private nameOf({ event, command }: Failure): string {
    if (command === undefined) return `an http or async hook on ${event}`;
    const own = this.hooks.filter(({ registrations }) =>
      registrations.some((each) =>
        [each.fields.statusMessage, [each.fields.command, each.fields.args ?? []].flat().join(' ')].includes(
          command,
        ),
      ),
    );
    const hook =
      own.find(({ registrations }) => registrations.some((each) => each.event === event)) ?? own[0];
    return hook?.name ?? command;
  }
}
