import { lstatSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { utf8Locale } from '../base/locale.js';
import { isWithin, orNothing } from '../base/paths.js';
import { UserError } from '../base/user-error.js';
import { SHARED_MEMORY } from './caps.js';
import { freezeClock } from './clock.js';
import { copyTree } from './copy.js';
import { BASE_ENVIRONMENT } from './identity.js';
import type { Janitor } from './janitor.js';
import { afterProcesses, bash, inFolderIfThere, onPipes } from './launcher.js';
import { Leftovers } from './leftovers.js';
import { linkCaches } from './lent.js';
import { mapText } from './path-map.js';
import { placePersonal } from './personal.js';
import { supervise, type Attached, type Exit } from './process.js';
import { replaceCopy, replacementsOf } from './replaced.js';
import { searchPath } from './search-path.js';
import { checkMountPoints } from './shown.js';
import {
  PLACES,
  PROBES,
  probesOf,
  PROGRAMS,
  programsOf,
  SUPPORT_FOLDER,
  type Backend,
  type Folders,
  type Host,
  type SandboxSpec,
} from './spec.js';
import { writeAll } from './write-files.js';

export interface Command {
  argv: string[];
  env: Record<string, string>;
  input: Buffer;
  timeoutMs: number;
  /** Variables that must not show in the host's process list. No case may choose their names: bubblewrap gets them too. */
  secrets?: Record<string, string>;
  /** Default: socket. */
  stdio?: 'socket' | 'pipe';
  /** It gets the real commands and the real clock, whatever the sandbox has for hooks. */
  plain?: boolean;
  /** Its stdin stays open until its stdout matches this. */
  awaits?: RegExp;
  /** Where it starts, if that folder exists. Default: the working directory. */
  cwd?: string;
  /** Which of several calls it is, from 0. Each then has process ids of its own. */
  nth?: number;
  attached?: Attached;
}

/** One case's folders. Each command gets a new sandbox over them. */
export interface Workspace {
  run(command: Command): Promise<Exit>;
  /** Runs the sandbox's setup script. It gets the real commands: no stubs, and none withheld. */
  setUp(command: Pick<Command, 'env' | 'timeoutMs'>): Promise<Exit>;
  /** These variables, with those that give a program the stubs, the withheld commands and the clock. */
  variablesFor(env: Record<string, string>): Record<string, string>;
  /** Writes a file under the working directory, HOME or /tmp, and never through a symlink. */
  put: (path: string, text: string | Buffer) => void;
  files: Leftovers;
  /** Where its folders are on the host. Write there only before anything has run. */
  folders: Folders;
  /** Text that names the paths of PLACES, as a command has to read it. */
  actual: (text: string) => string;
  /** The other way round. */
  places: (text: string) => string;
}

export interface SandboxContext {
  host: Host;
  confined: boolean;
  backend: Backend;
  janitor: Janitor;
  signal: AbortSignal | undefined;
}

const IDS_A_CALL = 8;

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
  try {
    if (!folders.inMemory) fill(folders, spec, context.host);
    if (spec.hasProbes) mkdirSync(probesOf(folders), { recursive: true });
    const actual = (text: string): string =>
      text.replaceAll(PROGRAMS, programsOf(folders)).replaceAll(PROBES, probesOf(folders));
    const replaced = context.confined
      ? spec.replaced
      : spec.replaced?.map((file) => ({ ...file, text: file.text && actual(file.text) }));
    const binds = spec.personal && placePersonal(spec.personal, replaced ?? [], folders, context.confined);
    return await use(open(context, { ...spec, replaced: binds ? [] : replaced, binds }, folders));
  } finally {
    const own = [
      !folders.inMemory && root,
      spec.hasProbes && dirname(probesOf(folders)),
      spec.replaced && replacementsOf(folders),
    ];
    // A disk can take a millisecond for each folder, in which other calls can start. What cannot be removed is left to the janitor.
    await Promise.allSettled(own.flatMap((folder) => (folder ? rm(folder, { recursive: true }) : [])));
  }
}

function isEmpty({
  disposable,
  fixture,
  home,
  included = [],
  stubs,
  setup,
  clock,
  personal,
  caches = [],
}: SandboxSpec): boolean {
  return (
    disposable === true &&
    [fixture, home, included[0], stubs, setup, clock, personal, caches[0]].every((part) => part === undefined)
  );
}

function fill(folders: Folders, spec: SandboxSpec, host: Host): void {
  for (const folder of [folders.root, folders.project, folders.home, folders.tmp]) mkdirSync(folder);
  for (const path of (spec.folders ?? []).map((folder) => relative(PLACES.home, folder)))
    // What the case itself has in that place comes first.
    if (!spec.home?.some((layer) => orNothing(() => lstatSync(join(layer, path)))))
      mkdirSync(join(folders.home, path), { recursive: true });
  for (const path of spec.included ?? []) {
    const source = realpathSync(join(host.repo, path));
    const isHidden = [...host.hidden, ...host.secrets].some((hidden) => isWithin(source, hidden));
    if (isHidden || !isWithin(source, host.repo)) {
      throw new UserError(`cannot include ${path}: it is hidden from hooks, or leads out of the repository`);
    }
    checkMountPoints(folders.project, [dirname(path)]);
    mkdirSync(dirname(join(folders.project, path)), { recursive: true });
    copyTree(source, join(folders.project, path), host);
  }
  for (const layer of spec.fixture ?? [])
    if (typeof layer === 'string') copyTree(layer, folders.project, host);
    else writeAll(folders.project, Object.entries(layer));
  if (spec.hasPrograms) mkdirSync(programsOf(folders));
  linkCaches(spec.caches ?? [], folders);
  for (const layer of spec.home ?? []) copyTree(layer, folders.home, host);
}

function open(
  { host, confined, backend, janitor, signal }: SandboxContext,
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
  if (spec.hasPrograms) supportFiles.push(programsOf(folders));
  const built = backend(spec, folders, supportFiles);
  for (const replacement of spec.replaced ?? []) replaceCopy(host.repo, replacement, folders.project);
  const PATH = host.toolchains.path.join(':');
  const { project, home, tmp, inMemory } = folders;
  const room = {
    folders: [...(inMemory ? [] : [project, home, tmp]), ...(spec.hasProbes ? [probesOf(folders)] : [])],
    places: [SHARED_MEMORY, ...(inMemory ? [PLACES.project, PLACES.home, PLACES.tmp] : [])],
  };

  const onClock = (env: Record<string, string>): Record<string, string> => {
    const variables = { ...env };
    for (const [name, value] of Object.entries(clock?.env ?? {}))
      variables[name] =
        ['LD_PRELOAD', 'PYTHONPATH'].includes(name) && env[name] ? `${value}:${env[name]}` : value;
    return variables;
  };
  const variablesFor: Workspace['variablesFor'] = (env) =>
    onClock({
      ...Object.assign({}, ...(spec.caches ?? []).map((cache) => cache.env)),
      ...env,
      ...(path.supportFiles.length > 0 && { PATH: path.apply(env.PATH ?? PATH) }),
    });
  const run = async (command: Command): Promise<Exit> => {
    const { env, input, timeoutMs, stdio, secrets, awaits, attached, cwd, nth } = command;
    let { argv } = command;
    if (cwd !== undefined) argv = inFolderIfThere(cwd, argv);
    if (nth !== undefined && confined) argv = afterProcesses(nth * IDS_A_CALL, argv);
    const invocation = built.invocation(stdio === 'pipe' ? onPipes(argv) : argv, {
      ...BASE_ENVIRONMENT,
      LC_ALL: utf8Locale(),
      PATH,
      ...env,
    });
    Object.assign(invocation.env, secrets);
    const exit = await supervise(invocation, {
      input: built.toActual(input),
      timeoutMs,
      awaits,
      attached,
      room,
      janitor,
      signal,
    });
    return { ...exit, stdout: built.toPlaces(exit.stdout), stderr: built.toPlaces(exit.stderr) };
  };
  return {
    files: new Leftovers(folders, built.toPlaces),
    folders,
    actual: (text) => mapText(built.toActual, text),
    places: (text) => mapText(built.toPlaces, text),
    variablesFor,
    put(file, text) {
      const place = (['project', 'home', 'tmp'] as const).find((name) =>
        resolve(file).startsWith(`${PLACES[name]}/`),
      );
      if (!place)
        throw new UserError(`${file} is not under ${PLACES.project}, ${PLACES.home} or ${PLACES.tmp}`);
      writeAll(folders[place], [[relative(PLACES[place], file), built.toActual(Buffer.from(text))]]);
    },
    run: (command) => run(command.plain ? command : { ...command, env: variablesFor(command.env) }),
    setUp(command) {
      const script = join(SUPPORT_FOLDER, 'setup.sh');
      // Its text names the same paths as inputs do.
      const text = built.toActual(Buffer.from(spec.setup ?? ''));
      if (!spec.spaced) writeFileSync(join(folders.root, 'setup.sh'), text);
      return run({
        ...command,
        env: onClock(command.env),
        argv: spec.setup?.startsWith('#!') ? [script] : [bash(), script],
        input: Buffer.alloc(0),
        stdio: 'pipe',
      });
    },
  };
}
