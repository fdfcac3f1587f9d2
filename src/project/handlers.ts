import { join, parse } from 'node:path';
import glob from 'fast-glob';
import { HANDLERS } from '../corpus/layout.js';
import { HANDLER_PROGRAMS } from '../languages/lookup.js';

/** The scripts in hooks/handlers, as paths from the root, by hook name. */
export function findHandlers(root: string): Map<string, string[]> {
  const handlers = new Map<string, string[]>();
  for (const file of glob
    .sync(
      Object.keys(HANDLER_PROGRAMS).map((ending) => `*${ending}`),
      { cwd: join(root, HANDLERS) },
    )
    .toSorted()) {
    const { name } = parse(file);
    handlers.set(name, [...(handlers.get(name) ?? []), `${HANDLERS}/${file}`]);
  }
  return handlers;
}
