import { join, parse, extname, basename } from 'node:path';
import { entriesOf, isFile } from '../base/paths.js';
import { HANDLERS } from '../corpus/layout.js';
import { HANDLER_PROGRAMS } from '../languages/lookup.js';

/** The scripts in hooks/handlers, as paths from the root, by hook name. */
export function findHandlers(root: string): Map<string, string[]> {
  const handlers = new Map<string, string[]>();
  for (const file of entriesOf(join(root, HANDLERS))
    .filter((path) => extname(path) in HANDLER_PROGRAMS && isFile(path))
    .map((path) => basename(path))
    .filter((name) => !name.startsWith('.'))
    .toSorted()) {
    const { name } = parse(file);
    handlers.set(name, [...(handlers.get(name) ?? []), `${HANDLERS}/${file}`]);
  }
  return handlers;
}
