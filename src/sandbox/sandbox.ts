import { mkdtempSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { grantedMounts } from '../base/mounts.js';
import { outermost, realPath } from '../base/paths.js';
import { bubblewrapBackend, findBubblewrap } from './bubblewrap.js';
import { cannotStart } from './diagnosis.js';
import { withJanitor } from './janitor.js';
import { roomyMemory } from './memory-folder.js';
import { findSecrets, HIDDEN_AT_ROOT } from './secrets.js';
import type { Origin, SandboxSpec } from './spec.js';
import { findToolchains, loginsOf } from './toolchains.js';
import { unconfinedBackend } from './unconfined.js';
import { withWorkspace, type SandboxContext, type Workspace } from './workspace.js';

export interface SandboxOptions {
  /** The real path of the repository. Without one, /repo is empty. */
  repo?: string;
  /** Present if the repository is a copy. */
  origin?: Origin;
  /** The repository's secret files, from its root, where they are known already. */
  secrets?: string[];
  confined: boolean;
  /** Host paths to show read-only, beside those that the user has granted. */
  mounts?: string[];
  /** Not even the paths that the user has granted are shown. */
  grantsNothing?: boolean;
  /** Other repositories among the mounts, whose secrets are hidden as this one's are. */
  guarded?: string[];
  signal?: AbortSignal;
}

/** Runs commands for the length of one run. */
export interface Sandbox {
  confined: boolean;
  withWorkspace<T>(spec: SandboxSpec, use: (workspace: Workspace) => Promise<T>): Promise<T>;
  /** Rejects, with the cause and the fix, if not even an empty sandbox starts on this machine. */
  probe(): Promise<void>;
}

const PROBE = { argv: ['/bin/sh', '-c', ':'], env: {}, input: Buffer.alloc(0), timeoutMs: 10_000 };

/** Lends a sandbox to `use`. Afterwards none of its processes or folders is left. */
export async function withSandbox<T>(
  options: SandboxOptions,
  use: (sandbox: Sandbox) => Promise<T>,
): Promise<T> {
  const { origin, confined, mounts = [], guarded = [], signal } = options;
  const bwrap = confined ? findBubblewrap() : undefined;
  return withJanitor(
    (janitor) => {
      const repo = options.repo ?? mkdtempSync(join(janitor.scratch, 'repo'));
      const toolchains = findToolchains(origin?.root ?? repo);
      const host = {
        repo,
        origin,
        hidden: [repo, ...guarded, ...(origin ? [origin.root] : [])].flatMap(hiddenPaths),
        secrets: [
          ...under(repo, options.secrets ?? (options.repo === undefined ? [] : findSecrets(repo))),
          ...(origin ? under(origin.root, origin.secrets) : []),
          ...guarded.flatMap((folder) => under(folder, findSecrets(folder))),
          ...loginsOf(toolchains),
        ],
        mounts: options.grantsNothing ? [] : outermost([...grantedMounts(), ...mounts]),
        scratch: janitor.scratch,
        toolchains,
      };
      const backend = bwrap === undefined ? unconfinedBackend(host) : bubblewrapBackend(bwrap, host);
      const context: SandboxContext = { host, confined, backend, janitor, signal };
      return use({
        confined,
        withWorkspace: (spec, useWorkspace) => withWorkspace(context, spec, useWorkspace),
        async probe() {
          const exit = await withWorkspace(context, {}, (workspace) => workspace.run(PROBE));
          if (exit.kind === 'not-started') throw cannotStart(exit.cause);
          if (exit.kind !== 'exited' || exit.code !== 0)
            throw cannotStart(`${exit.stderr.toString().trim() || exit.kind}`);
        },
      });
    },
    confined ? roomyMemory() : undefined,
  );
}

function under(root: string, paths: string[]): string[] {
  return paths.map((path) => join(root, path));
}

function hiddenPaths(repo: string): string[] {
  return readdirSync(repo)
    .filter((name) => HIDDEN_AT_ROOT.test(name))
    .flatMap((name) => realPath(join(repo, name)) ?? []);
}
