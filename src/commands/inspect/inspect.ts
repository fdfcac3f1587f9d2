import { AGENTS } from '../../agents/lookup.js';
import { describeFault, type Unjudged } from '../../agents/registration.js';
import { firstOfEach } from '../../base/lists.js';
import { FLAG } from '../../base/shape.js';
import { CodeReader } from '../../coverage/code.js';
import { withExplorer } from '../../explore/explore.js';
import { unjudged, unjudgedIn } from '../../findings/unjudged.js';
import { CHECK_OPTIONS, requireOptions } from '../../play/option-shapes.js';
import { chosenAgent } from '../../play/options.js';
import { withSession, type OnProgress, type Session } from '../../play/session.js';
import { canTrace } from '../../play/trace.js';
import type { Hook } from '../../project/hook.js';
import { withProject } from '../../project/personal.js';
import type { Project } from '../../project/project.js';
import { textOfHook } from '../../project/users.js';
import { everydayCalls } from './everyday.js';
import { Inspection } from './inspect-hook.js';
import type { Inspected, InspectedHook, InspectOptions } from './result.js';

const CALLS = 200;
// A package manager would go on trying to reach its registry for minutes. Exploring waits ten times the timeout.
const SETTINGS = {
  timeout_ms: 1000,
  env: {
    PIP_RETRIES: '0',
    PIP_DISABLE_PIP_VERSION_CHECK: '1',
    npm_config_fetch_retries: '0',
    UV_HTTP_RETRIES: '0',
    CARGO_NET_RETRY: '0',
    // The sandbox has no certificates, and without a file of them these give up before they name a host.
    PIP_CERT: '/dev/null',
    REQUESTS_CA_BUNDLE: '/dev/null',
  },
};

/** What would these hooks do on my machine? It runs them only confined, grants them no mount, and writes nothing. */
export async function inspect(options: InspectOptions = {}): Promise<Inspected> {
  const { sandbox: _, ...shared } = CHECK_OPTIONS;
  requireOptions('inspect', options, { ...shared, user: FLAG });
  return inspectRoot(options);
}

export function inspectRoot(options: InspectOptions, onProgress?: OnProgress): Promise<Inspected> {
  const chosen = chosenAgent(options);
  return withProject(options, async (load) => {
    const whole = load({ chosen: [chosen], asAgent: true });
    const isRun = ({ source, isDropped, isForeign }: Hook['registrations'][number]): boolean =>
      !isDropped && !isForeign && source.agent === (chosen?.name ?? source.agent);
    const running = (project: Project): Project => ({
      ...project,
      untested: project.untested
        .map((hook) => ({ ...hook, registrations: hook.registrations.filter(isRun), settings: SETTINGS }))
        .filter(({ registrations }) => registrations.length > 0),
    });
    const personal = whole.personal && running(whole.personal);
    const project = { ...running(whole), personal };

    return withSession(
      project,
      { ...options, sandbox: true, grantsNothing: true },
      onProgress,
      async (session) => {
        await session.sandbox.probe();
        const sessions = [
          session,
          ...(personal ? [{ ...session, project: personal, root: personal.root }] : []),
        ];
        const hooks = (await Promise.all(sessions.map(inspectHooks))).flat();
        const agents = AGENTS.filter(({ name }) =>
          whole.registry.registrations.some((each) => isRun(each) && each.source.agent === name),
        );
        const everyday = [];
        for (const agent of agents) everyday.push(await everydayCalls(session, agent));
        const costs = everyday.flatMap((each) => each.costs);
        const most = (name: string, key: 'ms' | 'characters'): number[] =>
          costs.flatMap((cost) => (cost.hook.name === name ? cost[key] : []));
        return {
          version: 1,
          hooks: hooks.map((each) => ({
            ...each,
            ms: most(each.hook, 'ms').length > 0 ? Math.max(...most(each.hook, 'ms')) : each.ms,
            context_chars: Math.max(0, ...most(each.hook, 'characters')),
          })),
          // The calls are those of one agent, since nobody runs two at once.
          calls: everyday[0]?.calls ?? [],
          unjudged: notSeen(whole, session),
        };
      },
    );
  });
}

function inspectHooks(session: Session): Promise<InspectedHook[]> {
  const { root, project } = session;
  const reader = new CodeReader(root);
  const inspections = new Map(project.untested.map((hook) => [hook, new Inspection(session, hook)]));
  const sizes = new Map(project.untested.map((hook) => [hook, textOfHook(root, hook).length]));
  const observe = (hook: Hook, seen: Parameters<Inspection['see']>[0]): void =>
    inspections.get(hook)?.see(seen);
  return withExplorer(session, { budget: CALLS, watches: true, reader, observe }, async (explore) => {
    const all = await session.each(
      [...inspections].toSorted(([a], [b]) => (sizes.get(b) ?? 0) - (sizes.get(a) ?? 0)),
      async ([hook, inspection]) => {
        const found = await explore(hook);
        await inspection.withKeys(reader);
        return inspection.result(found, (await reader.of(hook)).certain);
      },
      'hooks',
    );
    return all.toSorted((a, b) => (a.hook < b.hook ? -1 : 1));
  });
}

function notSeen(project: Project, session: Session): Unjudged[] {
  const { registrations, faults } = project.registry;
  const dropped = registrations
    .filter(({ isDropped }) => isDropped)
    .map((each) => {
      const fault = faults.find(({ source }) => source.file === each.source.file) ?? faults[0];
      return unjudged(each, `the agent does not load it as it is${fault ? `: ${describeFault(fault)}` : ''}`);
    });
  const unwatched = {
    file: '.',
    event: null,
    type: 'strace',
    reason: 'strace is not installed, so no program, file or host was seen',
  };
  return firstOfEach(
    [...(canTrace(session) ? [] : [unwatched]), ...unjudgedIn(project), ...dropped],
    (each) => JSON.stringify(each),
  );
}
