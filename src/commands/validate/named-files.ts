// The plays in which a file that edited lines name is there, or is gone.
import { existsSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { pathsInLayers } from '../../base/layers.js';
import { isFile } from '../../base/paths.js';
import { shellQuoted } from '../../base/quoting.js';
import { afterSetup } from '../../play/changes/state.js';
import { altered, type State } from '../../play/plan.js';
import { PLACES } from '../../sandbox/spec.js';
import { entriesFor, GUESSED, type Circumstance, type Edited, type Varied } from './circumstances.js';
import { withFile } from './witnesses.js';

const MOST_FILES = 6;
const LOOKS_FOR_FILE =
  /-[efdsr] +["$\w./~]|exists|\bopen\(|read_?(?:file|text)|\bcat |< *"|is_?(?:file|dir)|\b(?:stat|access)\w*\(|\brm |unlink|remove\(/i;

/** The paths that these lines spell, from the project or from HOME. */
function pathsIn({ text }: Edited, script = ''): string[] {
  const joined = text.replaceAll(/(?<=\w)["'] *[,/] *["'](?=[\w.])/g, '/');
  const spelt = LOOKS_FOR_FILE.test(text)
    ? joined.match(/(?<=["' ])(?:\$\{?[\w%/*]+\}?|~)?[\w./-]*[./][\w-]+(?=["' ;]|$)/gm)
    : [];
  const paths = (spelt ?? []).flatMap((path) => {
    const [, start = '', rest = ''] = /^(\$\{?[\w%*]+(?:\/\*\})?\}?|~)?(.*)$/.exec(path) ?? [];
    const inner = posix.join('/', rest).slice(1);
    if (/HOME|~/.test(start) || /home|expanduser/i.test(text)) return [`${PLACES.home}/${inner}`, inner];
    if (path.startsWith('/') && start === '') return path.startsWith(`${PLACES.tmp}/`) ? `/${inner}` : [];
    return /dirname|__file__|%\//.test(text) ? [inner, join(dirname(script), inner)] : inner;
  });
  return [...new Set(paths)].filter((path) => !/^(?:\.git(?:\/|$)|$)/.test(path)).slice(0, MOST_FILES);
}

export const files: Circumstance = (plan, edited) =>
  pathsIn(edited, plan.hook.script).flatMap((path): Varied[] => {
    const listed = [...entriesFor(plan), '*'];
    const texts = path.endsWith('.json') ? ['{}', JSON.stringify(listed)] : ['1', listed.join('\n')];
    const holding = (place: (text: string) => Partial<State>): Varied[] =>
      texts.map((text, at) => [
        `with the file ${path}${at > 0 ? ', which lists it' : ''}`,
        altered(plan, { state: place(`${text}\n`) }),
        GUESSED,
      ]);
    if (path.startsWith('/')) return holding((text) => ({ files: { ...plan.state.files, [path]: text } }));
    if (isFile(join(edited.root, path))) {
      const settings = { include: [...(plan.settings.include ?? []), path] };
      return [
        [
          `without ${path}`,
          altered(afterSetup(plan, `rm -f ${shellQuoted(`./${path}`)}`), {
            settings,
            sees: { wholeRepository: false },
          }),
          { isOneSided: !isFile(join(edited.otherRoot, path)) },
        ],
      ];
    }
    if (existsSync(join(edited.root, path)) || pathsInLayers(plan.state.fixture).includes(path)) return [];
    return holding((text) => withFile(plan, path, text).state);
  });
