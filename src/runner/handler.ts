import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { HANDLERS } from '../corpus/layout.js';
import { didYouMean } from '../corpus/nearest.js';
import { PLACES } from '../sandbox/world.js';
import { UserError } from '../user-error.js';

/** How a hook is started. */
export interface Handler {
  argv: string[];
  env: Record<string, string>;
  /** Its script, from the root. */
  script: string;
  sha256: string;
  /** Repository paths that also appear in the working directory. */
  shown: string[];
}

const INTERPRETERS: Record<string, string> = { '.sh': 'bash', '.py': 'python3' };

export function resolveHandler(root: string, hook: string, handlers: Map<string, string[]>): Handler {
  const [script, ...others] = handlers.get(hook) ?? [];
  if (script === undefined) {
    throw new UserError(`no handler: ${HANDLERS}/${hook}.sh does not exist`, {
      hint: didYouMean(hook, [...handlers.keys()]),
    });
  }
  if (others.length > 0)
    throw new UserError(`two handlers have one name: ${[script, ...others].join(' and ')}`);
  return {
    argv: [INTERPRETERS[extname(script)] ?? 'node', join(PLACES.repo, script)],
    env: { CLAUDE_PROJECT_DIR: PLACES.project, CLAUDE_PLUGIN_ROOT: PLACES.repo },
    script,
    sha256: createHash('sha256')
      .update(readFileSync(join(root, script)))
      .digest('hex'),
    shown: ['hooks'],
  };
}
