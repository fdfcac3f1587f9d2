// A commit that unregisters a guard leaves its cases green, although the agent no longer calls it.
import { where, type Registration } from '../../agents/registration.js';
import type { Finding } from '../../findings/finding.js';
import { unregisteredHook } from '../../findings/rules/unregistered-hook.js';
import type { CaseCall } from '../../findings/subjects.js';
import { blocks } from '../../play/effect.js';
import { hookNamed, type Project } from '../../project/project.js';

/** A fault for each of these calls that blocks, and whose event the hook was registered for only before the commit. */
export function unregisteredGuards(before: Project, calls: CaseCall[]): Finding[] {
  return calls.flatMap(({ hook, name, event, effect, settings }): Finding[] => {
    if (!blocks(effect) || settings.ignore_findings?.includes(unregisteredHook.id)) return [];
    const isLive = (each: Registration): boolean => !each.isDropped && each.event === event;
    const kept = hook.registrations.filter(isLive).map(({ source }) => source.agent);
    const lost = hookNamed(before, hook.name)
      ?.registrations.filter(isLive)
      .find(({ source }) => !kept.includes(source.agent));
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
