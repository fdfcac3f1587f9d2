// What the CLI says of itself, before any case is sent to it.
import { relative } from 'node:path';
import type { ConfigFault, Registration } from '../../agents/registration.js';
import { capped } from '../../base/quoting.js';
import { UserError } from '../../base/user-error.js';
import { runAgent } from '../../harness/run-agent.js';
import { ScriptedModel } from '../../harness/scripted-model.js';
import { PLACES, programsOf } from '../../sandbox/spec.js';
import { writeAll } from '../../sandbox/write-files.js';
import { CLI_TIMEOUT_MS, pluginsOf, withAgentWorkspace, type Judge } from './agent-workspace.js';
import { shellOutput } from './programs.js';

export async function versionOf(judge: Judge): Promise<string> {
  const said = await withAgentWorkspace(judge, { registrations: [], plugins: [], spec: {} }, ({ ask }) =>
    ask(['--version'], ''),
  );
  const [version] = /\d+\.\d+\.\d+(?:\S*\w)?/.exec(said) ?? [];
  if (version === undefined)
    throw new UserError(`${judge.binary} --version gave no version, so it is not ${judge.agent.title}`);
  return version;
}

export function isNewer(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) > 0;
}

export interface Loading {
  /** The registrations that the CLI does not list. */
  unlisted: Registration[];
  faults: ConfigFault[];
}

/** Asks the CLI which of these registrations it loads. Undefined if it does not say. */
export async function loadingOf(judge: Judge, registrations: Registration[]): Promise<Loading | undefined> {
  const [{ agent }, { project }] = [judge, judge.session];
  if (!agent.confirming.list) return undefined;
  const lent = { registrations: [], plugins: pluginsOf(registrations), spec: {}, rewrites: false };
  const listing = await withAgentWorkspace(judge, lent, async (own) =>
    agent.confirming.list?.(
      own.ask,
      (await own.setUp([], { approves: false })).args,
      own.workspace.actual(PLACES.project),
    ),
  );
  if (!listing) return undefined;
  const unlisted = registrations.filter((registration) => listing.has(registration) === false);
  const known = project.registry.faults.filter(({ source }) => source.agent === agent.name);
  const sources = [...registrations, ...known].map(({ source }) => source);
  const reported = listing.errors.flatMap(({ file, cause }): ConfigFault[] => {
    // A file without hooks loses none.
    const source = sources.find((each) => file.endsWith(`/${relative(each.plugin?.root ?? '.', each.file)}`));
    return source
      ? [{ source, location: { file: source.file }, cause: `${agent.title} says: ${cause}` }]
      : [];
  });
  // The user's own settings may be why, and those are named by themselves.
  const isOffHere = project.registry.unjudged.some(({ type }) => type === 'settings');
  const silent = unlisted
    .filter(({ isDropped }) => isDropped || !isOffHere)
    .filter(({ source }) => !reported.some((fault) => fault.source.file === source.file))
    .flatMap((registration): ConfigFault[] => {
      const { source, event, command } = registration;
      const causes = registration.isDropped
        ? known.filter(
            (fault) =>
              fault.source.file === source.file ||
              fault.source.plugin === source.plugin ||
              !fault.source.plugin,
          )
        : [];
      return causes.length > 0
        ? causes
        : [
            {
              source,
              location: { file: source.file },
              cause: `${agent.title} does not list the ${event} hook \`${capped(command, 100)}\` among those that it loaded`,
            },
          ];
    });
  return { unlisted, faults: [...reported, ...new Set(silent)] };
}

/** Whether the shell tool really is kept from running a command. It is tried on one that does no harm. */
export async function isShellStubbed(judge: Judge): Promise<boolean> {
  const { agent, binary, session } = judge;
  return withAgentWorkspace(
    judge,
    { registrations: [], plugins: [], spec: {}, isEmpty: true },
    async (lent) => {
      const { args, env } = await lent.setUp([], { approves: false });
      const mark = 'hookgold-stands-in';
      writeAll(programsOf(lent.workspace.folders), [['output', shellOutput(mark, 0)]]);
      const script = [{ tool: 'Bash', input: { command: 'touch ran' } }, { text: 'Done.' }];
      const model = new ScriptedModel(script);
      const { stderr } = await runAgent(lent.workspace, {
        agent,
        binary,
        model,
        script,
        args,
        env,
        prompts: ['go'],
        confined: session.sandbox.confined,
        timeoutMs: CLI_TIMEOUT_MS,
      });
      if (model.requests.length === 0)
        throw new UserError(`${binary} did not get as far as asking the model: ${stderr.trim().slice(-500)}`);
      return !lent.workspace.files.stat('ran') && JSON.stringify(model.requests.at(-1)?.body).includes(mark);
    },
  );
}

/** For a CLI that does not say what it loaded: the faults that our rules find in the files of hooks which it was seen not to call. */
export function faultsBehind(
  { session: { project }, agent }: Judge,
  uncalled: Registration[],
): ConfigFault[] {
  const own = project.registry.faults.filter(({ source }) => source.agent === agent.name);
  // A file that does not parse has no hook to try.
  const isUnread = (file: string): boolean =>
    !project.registry.registrations.some(({ source }) => source.file === file);
  const files = uncalled.flatMap(({ source, isDropped }) => (isDropped ? source.file : []));
  const inFiles = own.filter(({ source }) => files.includes(source.file) || isUnread(source.file));
  return inFiles.length === 0 && files.length > 0 ? own : inFiles;
}
