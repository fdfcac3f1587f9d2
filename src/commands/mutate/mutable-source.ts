// What of a hook can be mutated, and what cannot.
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isFile } from '../../base/paths.js';
import type { Mutator } from '../../languages/language.js';
import { languageOf, languageOfName } from '../../languages/lookup.js';
import { filesOf, startedLanguage } from '../../project/hook-files.js';
import type { Hook } from '../../project/hook.js';

export interface MutableSource {
  source: string;
  mutator: Mutator;
  /** The repository's other scripts that it sources or runs. */
  helpers: string[];
}

/** The hook's script, or why it has none to mutate. */
export function mutableSource(root: string, hook: Hook): MutableSource | string {
  const { script } = hook;
  if (script === undefined) return 'it has no script file';
  const bytes = isFile(join(root, script)) ? readFileSync(join(root, script)) : Buffer.alloc(0);
  const source = bytes.toString();
  const mutator = (languageOf(script, source) ?? startedLanguage(root, hook, script))?.mutation;
  if (!mutator) return 'its handler is no shell script';
  // Every copy would differ from it, and could be caught for that alone.
  if (!isUtf8(bytes)) return `${script} is not UTF-8`;
  const { started, all } = filesOf(root, hook);
  const helpers = all.filter((path) => !started.includes(path) && languageOfName(path));
  return helpers.length > 0 && !mutator.decides(source)
    ? `its handler only hands over to ${helpers.join(', ')}`
    : { source, mutator, helpers };
}
