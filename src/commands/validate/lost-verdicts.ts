import { verdictOf } from '../../play/effect.js';
import { withoutExpectations, type Play, altered } from '../../play/plan.js';
import { playOnce } from '../../play/play.js';
import type { Played } from '../../play/result.js';
import type { Sides } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';
import { hookNamed } from '../../project/project.js';
import { wiringOf } from '../../project/wiring.js';
import { playOn, playsOfCases } from './on-side.js';

/**
 * A case sees little of the repository, and may start a hook in its own way. This plays each in the real tree, and
 * describes those whose verdict the base gives there and the candidate does not.
 */
export async function lostVerdicts(
  sides: Sides,
  hooks: Hook[],
): Promise<{ hook: string; message: string }[]> {
  const work = hooks.flatMap((hook) => playsOfCases(sides.candidate, hook));
  const lost = await sides.candidate.each(
    work,
    async ({ name, plan }) =>
      (await losesVerdict(sides, plan))
        ? {
            hook: plan.hook.name,
            message: `${plan.hook.name}/${name} loses its verdict when ${plan.agent.title} starts the hook in the whole repository`,
          }
        : [],
    'cases in the whole repository',
  );
  return lost.flat();
}

async function losesVerdict({ base, candidate }: Sides, plan: Play): Promise<boolean> {
  const old = hookNamed(base.project, plan.hook.name);
  const now = old && (await playOn(candidate, plan));
  if (!old || !now || now.status === 'pass') return false;
  const before = await playOn(base, plan);
  // Other files may rightly change what it prints, but another way to start it may not.
  const isAboutFiles = now.failures.some(({ check }) => check === 'expect_file' || check === 'files');
  if (
    before?.status === 'pass' &&
    (now.status !== 'fail' || isAboutFiles || wiringOf(old) !== wiringOf(plan.hook))
  )
    return true;
  const bare = withoutExpectations(plan);
  const asWritten = verdictsOf(await playOnce(candidate, altered(bare, { agent: plan.author })));
  return (
    asWritten === verdictsOf(await playOn(base, bare)) &&
    asWritten !== verdictsOf(await playOn(candidate, bare))
  );
}

// Where the agent's part was not measured, the exit code stands for it.
function verdictsOf(played: Played | undefined): string | undefined {
  return played?.results
    .map((call) => (call.kind === 'replied' && call.outcome ? verdictOf(call.effect) : call.code))
    .join(' ');
}
