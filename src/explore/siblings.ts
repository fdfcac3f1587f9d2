// State that one hook writes and another reads.
import { dirname, posix } from 'node:path';
import { cached } from '../base/lists.js';
import { isWithin } from '../base/paths.js';
import { shellQuoted } from '../base/quoting.js';
import type { Draft } from '../cases/record/draft.js';
import type { Hook } from '../project/hook.js';
import { allHooks, type Project } from '../project/project.js';
import { textOfHook } from '../project/users.js';
import { PLACES } from '../sandbox/spec.js';
import { RANK } from './leads.js';
import type { Search } from './search.js';
import { spelledPartsOf, writing, type Variant } from './states.js';
import { stateLackedIn } from './variants.js';

/** A call in which a hook writes files. */
export interface Writer {
  draft: Draft;
  command: string;
  /** Absolute paths. */
  writes: string[];
}

const MOST = { siblings: 4, calls: 2, guessed: 4 };
const texts = new WeakMap<Hook, string>();

/** Queues, for each play that lacked a file, the same play after each call of another hook that writes it. */
export async function queueEarlierCalls(
  project: Project,
  hook: Hook,
  search: Search,
  writersOf: (other: Hook) => Promise<Writer[]>,
): Promise<void> {
  const asked = new Set<string>();
  for (const from of search.sightings.filter(({ variant }) => variant === undefined)) {
    const lacked = from.trace ? stateLackedIn(from.trace, search.source.text) : [];
    const wanted = lacked.filter((path) => asked.size < asked.add(path).size);
    // What was found with a guess at the file is tried with the real one, too.
    const guessed = search.sightings.filter(({ variant }) =>
      wanted.includes(Object.keys(variant?.files ?? {}).join()),
    );
    for (const sibling of siblingsNaming(project, hook, wanted))
      for (const earlier of earlierCalls(sibling, await writersOf(sibling), wanted))
        search.add(
          [from, ...guessed.slice(0, MOST.guessed)].map(({ scope, attempt, variant }) => ({
            scope,
            attempt,
            variant: {
              ...variant,
              ...earlier,
              files: undefined,
              ...(variant?.failing && { about: variant.about }),
            },
            from,
            rank: RANK.first,
          })),
        );
  }
}

/** The hooks in the same folder whose code spells the name of one of these files. A case's sandbox shows no others. */
function siblingsNaming(project: Project, hook: Hook, paths: string[]): Hook[] {
  const names = paths.flatMap(spelledPartsOf);
  return allHooks(project)
    .filter(
      ({ name, script }) =>
        name !== hook.name && script !== undefined && dirname(script) === dirname(hook.script ?? ''),
    )
    .filter((other) =>
      names.some((name) => cached(texts, other, () => textOfHook(project.root, other)).includes(name)),
    )
    .slice(0, MOST.siblings);
}

/** The states after those calls of a hook that write one of these files. A step cannot call another hook, so the setup script does. */
function earlierCalls(sibling: Hook, writers: Writer[], paths: string[]): Variant[] {
  return (
    writers
      .filter(
        ({ writes, draft }) =>
          !draft.stubs &&
          !draft.conversation &&
          writes.some((file) => paths.some((path) => isWithin(file, path))),
      )
      // A hook may make an empty file on any call, and fill it only on the last that was found.
      .filter((_, index, all) => index < MOST.calls - 1 || index === all.length - 1)
      .map(({ draft: { input, files = {}, setup = '' }, command }) => ({
        about: `after-${sibling.name}`,
        earlier: [
          ...Object.entries(files).map(([path, text]) => writing(posix.join(PLACES.project, path), text)),
          setup,
          `printf '%s\\n' ${shellQuoted(JSON.stringify(input))} | sh -c ${shellQuoted(command)} >/dev/null 2>&1 || true\n`,
        ].join(''),
      }))
  );
}
