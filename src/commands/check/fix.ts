// Writes the mechanical mends: all of them, or none.
import { chmodSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Registration } from '../../agents/registration.js';
import { firstOfEach } from '../../base/lists.js';
import { isWithin } from '../../base/paths.js';
import { decode } from '../../base/text-file.js';
import { asUserError, UserError } from '../../base/user-error.js';
import type { Mended } from '../../findings/mends.js';
import { edited } from '../../languages/edits.js';
import type { Project } from '../../project/project.js';
import { editsFor } from './edit-values.js';

export interface FileChange {
  file: string;
  /** Absent where only its mode changes. */
  text?: { before: string; after: string };
}

/** Gives the mends that were made. `reload` reads the project again, to see that the agent now finds what was meant. */
export function writeMends(
  project: Project,
  mends: Mended[],
  reload: () => Project,
): { made: Mended[]; changes: FileChange[] } {
  const { root } = project;
  const real = (file: string): string => realpathSync(join(root, file));
  const textOf = (file: string): string => {
    const bytes = readFileSync(real(file));
    decode(bytes, file);
    return bytes.toString();
  };
  // A link may lead to a file that other repositories share.
  const own = mends.filter(({ executable, written }) =>
    isWithin(real(executable ?? written.source.file), root),
  );
  const made = own.filter(
    ({ values, written }) =>
      !values || editsFor(textOf(written.source.file), written, { ...written, ...values }).length > 0,
  );
  const wanted = new Map<Registration, Registration>();
  for (const { written, values } of made)
    if (values) wanted.set(written, { ...(wanted.get(written) ?? written), ...values });

  const files = [...new Set([...wanted.keys()].map(({ source }) => real(source.file)))];
  const texts = files.map((path) => {
    const [file, before] = [relative(root, path), textOf(relative(root, path))];
    const edits = [...wanted].flatMap(([written, now]) =>
      real(written.source.file) === path ? editsFor(before, written, now) : [],
    );
    return {
      file,
      text: {
        before,
        after: edited(
          before,
          firstOfEach(edits, ({ start }) => `${start}`),
        ),
      },
    };
  });
  const scripts = [...new Set(made.flatMap(({ executable }) => executable ?? []))];

  const undo: (() => void)[] = [];
  let file = '';
  try {
    for (const change of texts) {
      const path = real((file = change.file));
      writeFileAtomic.sync(path, change.text.after);
      undo.push(() => writeFileAtomic.sync(path, change.text.before));
    }
    for (file of scripts) {
      const [path, { mode }] = [real(file), statSync(real(file))];
      // Whoever may read it may run it.
      chmodSync(path, mode | ((mode & 0o444) >> 2));
      undo.push(() => chmodSync(path, mode));
    }
    const { registry } = reload();
    const spelt = ({ source, path, command, args, matcher, timeoutMs }: Registration): string =>
      JSON.stringify([source.agent, source.file, path, command, args, matcher, timeoutMs]);
    const found = new Set(registry.registrations.map(spelt));
    const lost = [...wanted.values()].find((each) => !found.has(spelt(each)));
    file = lost?.source.file ?? file;
    if (lost || registry.faults.length > project.registry.faults.length)
      throw new UserError('the agent would not read the mended file as it is meant');
  } catch (error) {
    for (const step of undo) step();
    throw new UserError(`nothing was fixed: ${asUserError(error).message}`, {
      location: { file },
      hint: 'Run `hookgold check`, and make its fixes by hand.',
    });
  }
  return { made, changes: [...texts, ...scripts.map((script) => ({ file: script }))] };
}
