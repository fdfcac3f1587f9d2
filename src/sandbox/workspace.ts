import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { copyTree } from './copy.js';
import type { Janitor } from './janitor.js';
import { Leftovers } from './leftovers.js';
import { supervise, type Exit } from './process.js';
import type { Backend, Folders, Host, World } from './world.js';

export interface Command {
  argv: string[];
  env: Record<string, string>;
  input: Buffer;
  timeoutMs: number;
}

/** One case's folders. Each command gets a new sandbox over them. */
export interface Workspace {
  run(command: Command): Promise<Exit>;
  files: Leftovers;
}

export interface Site {
  host: Host;
  backend: Backend;
  janitor: Janitor;
  signal: AbortSignal | undefined;
}

let made = 0;

/** Builds a world, lends it to `use`, and removes it. */
export async function withWorkspace<T>(
  site: Site,
  world: World,
  use: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const { host, backend, janitor, signal } = site;
  const folders = makeFolders(join(host.scratch, `${++made}`));
  try {
    if (world.fixture) copyTree(world.fixture, folders.project, host.repo);
    const stage = backend(world, folders);
    return await use({
      files: new Leftovers(folders),
      async run({ argv, env, input, timeoutMs }) {
        const supervision = { input: stage.toActual(input), timeoutMs, janitor, signal };
        const exit = await supervise(stage.invocation(argv, env), supervision);
        return { ...exit, stdout: stage.toPlaces(exit.stdout), stderr: stage.toPlaces(exit.stderr) };
      },
    });
  } finally {
    try {
      rmSync(folders.root, { recursive: true });
    } catch {
      // Unreadable or very deep folders are left to the janitor.
    }
  }
}

function makeFolders(root: string): Folders {
  const folders = { root, project: join(root, 'project'), home: join(root, 'home'), tmp: join(root, 'tmp') };
  for (const folder of Object.values(folders)) mkdirSync(folder);
  return folders;
}
