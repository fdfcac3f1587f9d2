import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { git, gitNames, isInGit } from '../../base/git.js';
import { asUserError, UserError } from '../../base/user-error.js';
import type { Snapshots } from '../../project/snapshots.js';

/** Applies a patch file to a copy. One that does not apply, or that names anything outside the repository, is an error. */
export function applyPatch(file: string, copy: string, { root, borrowed }: Snapshots): void {
  const refusal = (cause: string): UserError => new UserError(cause, { location: { file } });
  const text = readPatch(file);
  // git would quietly take /etc/passwd for etc/passwd.
  const named = [...text.matchAll(/^--- "?(.*)\n\+\+\+ "?(.*)\n@@ /gm)]
    .flatMap((match) => match.slice(1))
    .map((name) => name.replace(/\t.*/, ''));
  const absolute = named.find((name) => isAbsolute(name) && name !== '/dev/null');
  if (absolute) throw refusal(`it reaches outside the repository: ${absolute}`);

  const options = {
    input: Buffer.from(text, 'latin1'),
    env: { GIT_CEILING_DIRECTORIES: dirname(copy) },
    failure: 'it does not apply',
  };
  const apply = ['-c', 'core.autocrlf=false', 'apply', '--whitespace=nowarn', '--no-ignore-whitespace'];
  try {
    const written = gitNames(copy, [...apply, '--numstat', '-z'], options).map((entry) =>
      entry.replace(/^\S+\t\S+\t/, ''),
    );
    // `git diff` names files from the top of the git repository, which may be above the root.
    const prefix = isInGit(root) ? git(root, ['rev-parse', '--show-prefix']).replace(/\n$/, '') : '';
    const fromTop = prefix !== '' && written.some((path) => path.startsWith(prefix));
    for (const path of written) {
      const inside = fromTop ? path.slice(prefix.length) : path;
      if ((fromTop && !path.startsWith(prefix)) || path.split('/').includes('..'))
        throw new UserError(`it reaches outside the repository: ${path}`);
      if ([...borrowed].some((folder) => `${inside}/`.startsWith(`${folder}/`)))
        throw new UserError(`it changes ${inside}, which is a dependency and no part of the repository`);
    }
    git(copy, [...apply, ...(fromTop ? [`-p${prefix.split('/').length}`] : [])], options);
  } catch (error) {
    throw refusal(asUserError(error).message);
  }
}

// As bytes, since a patch may hold files in any encoding. CRLF on a header line comes from how the patch was saved.
function readPatch(file: string): string {
  if (file !== '-' && !existsSync(file)) throw new UserError('does not exist', { location: { file } });
  if (file !== '-' && statSync(file).isDirectory())
    throw new UserError('is a folder', { location: { file } });
  const text = readFileSync(file === '-' ? 0 : file, 'latin1').replace(/^\u00EF\u00BB\u00BF/, '');
  if (/^(?:\u00FF\u00FE|\u00FE\u00FF)/.test(text))
    throw new UserError('is not UTF-8 text', {
      location: { file, line: 1 },
      hint: 'Write it with git diff --output=FILE.',
    });
  return /^\+\+\+ .*\r\n@@ /m.test(text) ? text.replaceAll('\r\n', '\n') : text;
}
