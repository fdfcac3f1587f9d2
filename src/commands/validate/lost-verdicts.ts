import type { Agent } from '../../agents/agent.js';
import { tryLoadCase, type Case, withoutExpectations } from '../../corpus/load-case.js';
import type { Hook } from '../../project/hook.js';
import { hookNamed } from '../../project/project.js';
import { play, type Played } from '../../runner/play.js';
import { agentsOf, type Sides, playInTree } from './side.js';
import { wiringOf } from './wiring.js';

/**
 * A case sees little of the repository, and may start a hook in its own way. This plays each in the real tree, and
 * describes those whose verdict the base gives there and the candidate does not.
 */
export async function lostVerdicts(sides: Sides, hooks: Hook[]): Promise<string[]> {
  const { project, session } = sides.candidate;
  const work = hooks.flatMap((hook) =>
    agentsOf(hook).flatMap((agent) => hook.cases.map((entry) => ({ hook, agent, entry }))),
  );
  const lost = await session.each(work, async ({ hook, agent, entry }) => {
    const subject = tryLoadCase(project.root, entry);
    return subject && (await isLost(sides, hook, agent, subject))
      ? `${hook.name}/${entry.name} loses its verdict when ${agent.title} starts the hook in the whole repository`
      : [];
  });
  return lost.flat();
}

async function isLost({ base, candidate }: Sides, hook: Hook, agent: Agent, subject: Case): Promise<boolean> {
  const old = hookNamed(base.project, hook.name);
  const now = old && (await playInTree(candidate, hook.name, agent, subject));
  if (!old || !now || now.status === 'pass') return false;
  const before = await playInTree(base, hook.name, agent, subject);
  // Other files may rightly change what it prints, but another way to start it may not.
  const isAboutFiles = now.failures.some(({ check }) => check === 'expect_file' || check === 'files');
  if (
    before?.status === 'pass' &&
    (now.status !== 'fail' || isAboutFiles || wiringOf(old) !== wiringOf(hook))
  )
    return true;
  const bare = withoutExpectations(subject);
  const verdict = verdictOf(await play(candidate.session, hook, bare));
  return (
    verdict === verdictOf(await playInTree(base, hook.name, agent, bare)) &&
    verdict !== verdictOf(await playInTree(candidate, hook.name, agent, bare))
  );
}

function verdictOf(played: Played | undefined): string {
  return JSON.stringify(
    played?.calls.map(({ finished }) => [
      finished?.outcome?.decision ?? finished?.code,
      Boolean(finished?.outcome?.modelSees.length),
      Boolean(finished?.outcome?.updatedInput),
    ]),
  );
}
