// A sandbox in which the real agent finds the repository's registrations.
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import glob from 'fast-glob';
import type { Agent } from '../../agents/agent.js';
import type { AskCli, SessionSetUp } from '../../agents/confirming.js';
import type { Plugin, Registration } from '../../agents/registration.js';
import type { Fields } from '../../base/fields.js';
import { isFile, isWithin, realPath } from '../../base/paths.js';
import { setUpAgent } from '../../harness/run-agent.js';
import type { Session } from '../../play/session.js';
import { STATE_FOLDERS } from '../../project/folders.js';
import { type Replacement, PLACES, PROGRAMS, programsOf, type SandboxSpec } from '../../sandbox/spec.js';
import type { Workspace } from '../../sandbox/workspace.js';
import { writeAll } from '../../sandbox/write-files.js';
import { ownPrograms, WITNESS_LOG, type Witnessing } from './programs.js';

/** What every run of the agent shares. */
export interface Judge {
  session: Session;
  agent: Agent;
  binary: string;
}

export interface AgentWorkspace {
  workspace: Workspace;
  /** Where hookgold's programs really are. */
  programs: string;
  /** Writes the files of a session, and installs its plugins the first time. */
  setUp(witnessed: string[], witnessing: Witnessing, servers?: Fields): Promise<SessionSetUp>;
  ask: AskCli;
}

export const CLI_TIMEOUT_MS = 60_000;

interface Wanted {
  /** Those that are to run, and the plugins to load. */
  registrations: Registration[];
  plugins: Plugin[];
  /** The case's own sandbox. */
  spec: SandboxSpec;
  /** False leaves the registrations as they are written. */
  rewrites?: boolean;
  /** The agent finds none of the repository's settings. */
  isEmpty?: boolean;
}

// The files that the agent reads in the project, and those of them that it gets with other text.
function settingsFor(
  {
    session: {
      project: { root, registry, secrets },
    },
    agent,
  }: Judge,
  { registrations, plugins, rewrites = true }: Wanted,
): { shown: string[]; replaced: Replacement[] } {
  const sources = [...registry.registrations, ...registry.faults]
    .map(({ source }) => source)
    .filter((source) => source.agent === agent.name && !source.isPorted);
  const loaded = sources.filter(({ plugin, scope }) =>
    plugin ? plugins.includes(plugin) : !scope || registrations.some(({ source }) => source.scope === scope),
  );
  const { confirming, cli } = agent;
  const settings = glob.sync([...cli.settingsFiles, ...(confirming.alsoReads ?? [])], {
    cwd: root,
    suppressErrors: true,
  });
  const replaced = [...new Set([...settings, ...loaded.map(({ file }) => file)])].flatMap((file) => {
    const real = realPath(join(root, file));
    if (!real || !isWithin(real, root) || !isFile(real)) return [];
    const [path, written] = [relative(root, real), readFileSync(real, 'utf8')];
    const text = secrets.includes(path)
      ? confirming.withoutSecrets?.(written)
      : rewrites && confirming.rewritten?.(file, written, PROGRAMS);
    return text && (text !== written || secrets.includes(path)) ? { path, via: file, text } : [];
  });
  return { shown: [...settings, ...loaded.flatMap(({ plugin, file }) => (plugin ? [] : file))], replaced };
}

export function withAgentWorkspace<T>(
  judge: Judge,
  wanted: Wanted,
  use: (lent: AgentWorkspace) => Promise<T>,
): Promise<T> {
  const { session, agent, binary } = judge;
  const { registrations, plugins, spec } = wanted;
  const { shown, replaced } = wanted.isEmpty ? { shown: [], replaced: [] } : settingsFor(judge, wanted);
  const whole = {
    ...spec,
    shown: [...(spec.shown ?? []), ...shown],
    stateFolders: STATE_FOLDERS,
    hasPrograms: true,
    nests: true,
    disposable: false,
    replaced,
  };
  return session.sandbox.withWorkspace(whole, (workspace) => {
    const { folders, actual } = workspace;
    const programs = actual(PROGRAMS);
    let isInstalled = false;
    const ask = setUpAgent(workspace, agent, binary);
    for (const [place, folder] of new Map(
      registrations.flatMap(({ source }) => Object.entries(source.scope?.installed ?? {})),
    )) {
      mkdirSync(dirname(join(folders.home, place)), { recursive: true });
      symlinkSync(actual(join(PLACES.repo, folder)), join(folders.home, place));
    }
    return use({
      workspace,
      programs,
      ask,
      async setUp(witnessed, witnessing, servers) {
        const setUp = agent.confirming.setUp({
          plugins,
          registrations,
          witnessed,
          servers,
          programs,
          actual,
        });
        writeAll(folders.home, Object.entries({ ...setUp.home, [WITNESS_LOG.slice(2)]: '' }));
        writeAll(
          programsOf(folders),
          Object.entries({ ...ownPrograms(actual, witnessing), ...setUp.programs }),
        );
        if (!isInstalled && setUp.before.length > 0)
          symlinkSync(actual(PLACES.repo), join(folders.home, dirname(WITNESS_LOG.slice(2)), 'repo'));
        for (const args of isInstalled ? [] : setUp.before) await ask(args, '');
        isInstalled = true;
        return setUp;
      },
    });
  });
}

export function pluginsOf(registrations: Registration[]): Plugin[] {
  return [...new Set(registrations.flatMap(({ source }) => source.plugin ?? []))];
}
