import { fateThrough, routesOf } from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import type { BlockingCall } from '../subjects.js';
import { relativePath } from './relative-path.js';

export const lostAfterCd: Rule = {
  id: 'lost-after-cd',
  level: 'fault',
  cause:
    'It finds a file of its own by a relative path, so once the agent has gone into a subfolder the block goes away.',
  fix: "Find the file from the script's own folder, or from the project's.",
  isConditional: true,
  on: { block: check },
};

async function check(block: BlockingCall): Promise<Problem | undefined> {
  if (!block.isFirstOfKind || block.found.some((id) => id === lostAfterCd.id || id === relativePath.id))
    return undefined;
  const route = routesOf(block).find(({ agent }) => agent === block.agent && agent.followsCd);
  const [registration] = route?.firing ?? [];
  const fate = route && registration && (await fateThrough(block, route, registration));
  if (!route || fate?.kind !== 'holds' || !fate.variation) return undefined;
  const { holds, why, unstarted, last } = await block.replay([route.input], {
    ...fate.variation,
    inSubfolder: true,
  });
  // A verdict may rightly depend on the folder. Failing to find something does not.
  return !holds && (unstarted ?? last?.missing[0] ?? last?.crash)
    ? { message: `After the agent's cd into a subfolder the block goes away: ${why}.` }
    : undefined;
}
