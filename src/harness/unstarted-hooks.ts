import { readFileSync, statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import type { HookRun } from '../agents/cli.js';
import { isWithin } from '../base/paths.js';
import { UserError } from '../base/user-error.js';
import { explainStartError } from '../languages/explain.js';
import { healthOf } from '../languages/health.js';
import type { HookCode } from '../languages/language.js';
import { AGENT_HOOK_FOLDERS } from '../project/folders.js';
import { PLACES } from '../sandbox/spec.js';
import type { Driven } from './driver.js';
import type { Setup } from './formats.js';
import { pluginFolder } from './layers.js';

/** Marks the hooks that never got going. One that exits 2 for that rejects: the agent takes it for a block, and a test must not. */
export function withStartErrors(setup: Setup, driven: Driven): HookRun[] {
  const code = codeOf(setup, driven);
  return driven.hooks.map((hook) => {
    const { event, exitCode, stdout, stderr } = hook;
    if (!exitCode) return hook;
    const health = healthOf({ code: exitCode, stdout, stderr }, code);
    const [missing] = /^.*: (?:command )?not found$/m.exec(exitCode === 127 ? stderr : '') ?? [];
    const notStarted = health.kind === 'never-ran' ? explainStartError(health.error).message : missing;
    if (notStarted && exitCode === 2)
      throw new UserError(`a ${event} hook only seems to block: ${notStarted}`);
    return notStarted ? { ...hook, notStarted } : hook;
  });
}

// A hook may pass on such an error about the user's files. Its own are a plugin's, and those that a command names.
function codeOf({ plugin, pluginDir }: Setup, { commands = [], files }: Driven): HookCode {
  const [repo, installed] = [pluginFolder('plugin', plugin), pluginFolder('pluginDir', pluginDir)];
  const inPlugin = (file: string): string | undefined => {
    const path = resolve(PLACES.project, file);
    if (repo !== undefined && isWithin(path, PLACES.repo)) return join(repo, relative(PLACES.repo, path));
    return installed !== undefined && isWithin(path, installed) ? path : undefined;
  };
  const owns = (file: string): boolean =>
    inPlugin(file) !== undefined ||
    commands.some((line) => line.split(/[\s/"';&|]+/).includes(basename(file)));
  return {
    owns,
    script: '',
    isOwnData: (file) =>
      inPlugin(file) !== undefined || AGENT_HOOK_FOLDERS.some((folder) => file.includes(`${folder}/`)),
    mentions: (pattern) => commands.some((line) => pattern.test(line)),
    sourceOf(file) {
      const host = inPlugin(file);
      if (host !== undefined)
        return statSync(host, { throwIfNoEntry: false })?.isFile() ? readFileSync(host, 'utf8') : undefined;
      const name = relative(PLACES.project, resolve(PLACES.project, file));
      return owns(file) && files.stat(name)?.kind === 'file' ? files.read(name).toString() : undefined;
    },
  };
}
