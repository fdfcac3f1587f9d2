import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isWithin } from '../base/paths.js';
import { UserError } from '../base/user-error.js';
import { freezeClock } from './clock.js';
import { copyTree } from './copy.js';
import { BASE_ENVIRONMENT } from './identity.js';
import type { Janitor } from './janitor.js';
import { bash, onPipes } from './launcher.js';
import { Leftovers } from './leftovers.js';
import { mapText } from './path-map.js';
import { supervise, type Exit } from './process.js';
import { replaceCopy } from './replaced.js';
import { searchPath } from './search-path.js';
import { checkMountPoints } from './shown.js';
import { PLACES, SUPPORT_FOLDER, type Backend, type Folders, type Host, type SandboxSpec } from './spec.js';

export interface Command {
  argv: string[];
  env: Record<string, string>;
  input: Buffer;
  timeoutMs: number;
  /** Variables that must not show in the host's process list. No case may choose their names: bubblewrap gets them too. */
  secrets?: Record<string, string>;
  /** Default: socket. */
  stdio?: 'socket' | 'pipe';
}

/** One case's folders. Each command gets a new sandbox over them. */
export interface Workspace {
  run(command: Command): Promise<Exit>;
  /** Runs the sandbox's setup script. It gets the real commands: no stubs, and none withheld. */
  setUp(command: Pick<Command, 'env' | 'timeoutMs'>): Promise<Exit>;
  files: Leftovers;
  /** Where its folders are on the host. Write there only before anything has run. */
  folders: Folders;
  /** Text that names the paths of PLACES, as a command has to read it. */
  actual: (text: string) => string;
}

export interface SandboxContext {
  host: Host;
  confined: boolean;
  backend: Backend;
  janitor: Janitor;
  signal: AbortSignal | undefined;
}

let made = 0;

/** Builds a sandbox, lends it to `use`, and removes it. */
export async function withWorkspace<T>(
  context: SandboxContext,
  spec: SandboxSpec,
  use: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const root = join(context.host.scratch, `${++made}${spec.spaced ? ' spaced' : ''}`);
  const folders = {
    root,
    project: join(root, 'project'),
    home: join(root, 'home'),
    tmp: join(root, 'tmp'),
    inMemory: context.confined && isEmpty(spec),
  };
  if (folders.inMemory) return use(open(context, spec, folders));
  try {
    fill(folders, spec, context.host);
    return await use(open(context, spec, folders));
  } finally {
    try {
      rmSync(root, { recursive: true });
    } catch {
      // Unreadable or very deep folders are left to the janitor.
    }
  }
}

function isEmpty({ disposable, fixture, home, included = [], stubs, setup, clock }: SandboxSpec): boolean {
  return (
    disposable === true &&
    [fixture, home, included[0], stubs, setup, clock].every((part) => part === undefined)
  );
}

function fill(folders: Folders, spec: SandboxSpec, host: Host): void {
  for (const folder of [folders.root, folders.project, folders.home, folders.tmp]) mkdirSync(folder);
  for (const folder of spec.folders ?? [])
    mkdirSync(join(folders.home, relative(PLACES.home, folder)), { recursive: true });
  for (const path of spec.included ?? []) {
    const source = realpathSync(join(host.repo, path));
    if (!isWithin(source, host.repo) || host.hidden.some((hidden) => isWithin(source, hidden))) {
      throw new UserError(`cannot include ${path}: it is hidden from hooks, or leads out of the repository`);
    }
    checkMountPoints(folders.project, [dirname(path)]);
    mkdirSync(dirname(join(folders.project, path)), { recursive: true });
    copyTree(source, join(folders.project, path), host);
  }
  if (spec.fixture) copyTree(spec.fixture, folders.project, host);
  if (spec.home) copyTree(spec.home, folders.home, host);
}

function open(
  { host, backend, janitor, signal }: SandboxContext,
  spec: SandboxSpec,
  folders: Folders,
): Workspace {
  const path = searchPath(host, spec, folders);
  const clock = spec.clock && freezeClock(spec.clock, folders);
  const supportFiles = [...path.supportFiles, ...(clock ? [clock.supportFile] : [])];
  if (spec.setup !== undefined) {
    supportFiles.push(join(folders.root, 'setup.sh'));
    writeFileSync(join(folders.root, 'setup.sh'), spec.setup, { mode: 0o755 });
  }
  const built = backend(spec, folders, supportFiles);
  if (spec.replaced) replaceCopy(host.repo, spec.replaced, folders.project);
  const PATH = host.toolchains.path.join(':');

  const run = async ({ argv, env, input, timeoutMs, stdio, secrets }: Command): Promise<Exit> => {
    const variables: Record<string, string> = { ...BASE_ENVIRONMENT, PATH, ...env };
    for (const [name, value] of Object.entries(clock?.env ?? {})) {
      variables[name] =
        ['LD_PRELOAD', 'PYTHONPATH'].includes(name) && env[name] ? `${value}:${env[name]}` : value;
    }
    const invocation = built.invocation(stdio === 'pipe' ? onPipes(argv) : argv, variables);
    Object.assign(invocation.env, secrets);
    const exit = await supervise(invocation, { input: built.toActual(input), timeoutMs, janitor, signal });
    return { ...exit, stdout: built.toPlaces(exit.stdout), stderr: built.toPlaces(exit.stderr) };
  };
  return {
    files: new Leftovers(folders, built.toPlaces),
    folders,
    actual: (text) => mapText(built.toActual, text),
    run: (command) =>
      run({ ...command, env: { ...command.env, PATH: path.apply(command.env.PATH ?? PATH) } }),
    setUp(command) {
      const script = join(SUPPORT_FOLDER, 'setup.sh');
      // Its text names the same paths as inputs do.
      const text = built.toActual(Buffer.from(spec.setup ?? ''));
      if (!spec.spaced) writeFileSync(join(folders.root, 'setup.sh'), text);
      return run({
        ...command,
        argv: spec.setup?.startsWith('#!') ? [script] : [bash(), script],
        input: Buffer.alloc(0),
        stdio: 'pipe',
      });
    },
  };
}
