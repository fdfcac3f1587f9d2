import type { Registration } from '../../agents/registration.js';
import { pathsInLayers } from '../../base/layers.js';
import { lossUnder } from '../../play/change.js';
import { afterCd } from '../../play/changes/world.js';
import { describeLoss } from '../../play/result.js';
import { asRegistered } from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import { naming } from '../script-line.js';
import type { ActingCall } from '../subjects.js';
import { relativePath } from './relative-path.js';

const RELATIVE_PATH = /(?:^|[\s"'(<=])[\w.-]+(?:\/[\w.-]+)+|\bcwd\(|\bpwd\b/i;

export const lostAfterCd: Rule = {
  id: 'lost-after-cd',
  level: 'fault',
  cause:
    'It finds a file of its own by a relative path, so it stops acting once the agent has gone into a subfolder.',
  fix: "Find the file from the script's own folder, or from the project's.",
  harm: 'conditional',
  on: { act: check },
};

/** Whether a cd could cost this call what it does, when this registration starts it. */
export function mayBeLostAfterCd(call: ActingCall, registration?: Registration): boolean {
  const { session, plan, launch, settings, found } = call;
  if (afterCd.vary(plan, session).length === 0 || launch.cwd !== undefined || found.includes(relativePath.id))
    return false;
  // A plugin's own files are not in the project, which is empty unless the case fills it.
  const isFilled = Boolean(plan.state.fixture ?? plan.state.setup ?? settings.include ?? plan.steps[1]);
  return !registration?.source.plugin || isFilled;
}

async function check(call: ActingCall): Promise<Problem | undefined> {
  const registered = mayBeLostAfterCd(call) ? await asRegistered(call) : undefined;
  if (!registered || !mayBeLostAfterCd(call, registered.plan.start.through)) return undefined;
  const lost = await lossUnder(registered, afterCd);
  return (
    lost && {
      sign: [
        naming(...(call.settings.include ?? []), ...pathsInLayers(call.plan.state.fixture)),
        RELATIVE_PATH,
      ],
      message: `After the agent's cd into a subfolder, ${describeLoss(call.effect, lost)}.`,
      examples: lost.examples,
    }
  );
}
