// A commit that unregisters a guard leaves its cases green, although the agent no longer calls it.
import { agentNamed } from '../../agents/lookup.js';
import { where, type Registration } from '../../agents/registration.js';
import { cached } from '../../base/lists.js';
import type { Finding } from '../../findings/finding.js';
import { unregisteredHook } from '../../findings/rules/unregistered-hook.js';
import type { CaseCall } from '../../findings/subjects.js';
import { blocks } from '../../play/effect.js';
import { playsOf, type Play } from '../../play/plan.js';
import { selecting } from '../../play/route.js';
import { lastEventOf } from '../../play/step.js';
import type { Hook } from '../../project/hook.js';
import { hookNamed, type Project } from '../../project/project.js';

/**
 * A fault for each of these calls that blocks, and for which the hook was registered only before the commit. A row of a
 * table follows its hook's registration, so its call is taken as it was before.
 */
export function unregisteredGuards(before: Project, calls: CaseCall[]): Finding[] {
  const rows = new Map<Hook, Map<string, Play>>();
  return calls.flatMap(({ hook, name, event: now, effect, settings }): Finding[] => {
    const old = hookNamed(before, hook.name);
    if (!old || !blocks(effect) || settings.ignore_findings?.includes(unregisteredHook.id)) return [];
    const row = cached(rows, old, () => {
      const plays = playsOf(before.root, { ...old, cases: old.cases.filter((entry) => entry.row) });
      return new Map(plays.map((each) => [each.name, each.plan]));
    }).get(name);
    const { event, input } = row ? lastEventOf(row) : { event: now, input: undefined };
    const isLive = (each: Registration): boolean =>
      !each.isDropped &&
      each.event === event &&
      (!input || selecting(agentNamed(each.source.agent), [each], event, input).length > 0);
    const kept = hook.registrations.filter(isLive).map(({ source }) => source.agent);
    const lost = old.registrations.filter(isLive).find(({ source }) => !kept.includes(source.agent));
    if (!lost) return [];
    return [
      {
        id: unregisteredHook.id,
        level: 'fault',
        hook: hook.name,
        case: name,
        file: lost.source.file,
        message: `This case blocks, and the commit takes away the hook's registration for ${where(lost)}.`,
        fix: `Register it again. To retire it, delete its cases too, or list "${unregisteredHook.id}" in ignore_findings.`,
      },
    ];
  });
}
