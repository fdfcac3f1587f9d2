import { lossUnder } from '../../play/change.js';
import { afterCd } from '../../play/changes/world.js';
import { describeLoss } from '../../play/result.js';
import { asRegistered } from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import type { ActingCall } from '../subjects.js';
import { relativePath } from './relative-path.js';

export const lostAfterCd: Rule = {
  id: 'lost-after-cd',
  level: 'fault',
  cause:
    'It finds a file of its own by a relative path, so it stops acting once the agent has gone into a subfolder.',
  fix: "Find the file from the script's own folder, or from the project's.",
  isConditional: true,
  on: { act: check },
};

async function check(call: ActingCall): Promise<Problem | undefined> {
  const { session, plan, launch, settings, found, effect } = call;
  if (afterCd.vary(plan, session).length === 0 || launch.cwd !== undefined || found.includes(relativePath.id))
    return undefined;
  const registered = await asRegistered(call);
  // A plugin's own files are not in the project, which is empty unless the case fills it.
  const isFilled = Boolean(plan.state.fixture ?? plan.state.setup ?? settings.include ?? plan.steps[1]);
  if (!registered || (registered.plan.start.through?.source.plugin && !isFilled)) return undefined;
  const lost = await lossUnder(registered, afterCd);
  return lost && { message: `After the agent's cd into a subfolder, ${describeLoss(effect, lost)}.` };
}
