// What can be mended without knowing what a hook is for.
import { agentNamed } from '../agents/lookup.js';
import type { Declared, Registration } from '../agents/registration.js';
import type { Hook } from '../project/hook.js';
import { allHooks, type Project } from '../project/project.js';
import { RULES } from './catalog.js';
import type { Mend, Rule } from './rule.js';

/** One rule's mend of one registration. */
export interface Mended extends Mend {
  rule: Rule;
  hook: Hook;
  /** As it is written, and with this mend and those before it. */
  written: Registration;
  now: Registration;
}

/** Each mend is made on what the one before has left, since one can show the need for another. */
export async function mendsOf({ root }: Project, hooks: Hook[]): Promise<Mended[]> {
  const all: Mended[] = [];
  for (const hook of hooks) {
    const rules = RULES.filter(({ id }) => !hook.settings.ignore_findings?.includes(id));
    for (const written of hook.registrations.filter(
      (each) => !each.source.isPorted && !each.isForeign && !each.served,
    )) {
      let now = written;
      for (const rule of rules) {
        const subject = { root, hook, agent: agentNamed(written.source.agent) };
        // A command may have one fault in several places, and each mend is of the whole command.
        for (let left = 5; left > 0; left--) {
          const problems = [await rule.on.registration?.({ ...subject, registration: now })].flat();
          const mend = problems
            .flatMap((problem) => problem?.mend ?? [])
            .find(({ values, executable }) =>
              executable === undefined
                ? JSON.stringify({ ...now, ...values }) !== JSON.stringify(now)
                : !all.some((each) => each.written === written && each.executable === executable),
            );
          if (!mend) break;
          now = { ...now, ...mend.values };
          all.push({ ...mend, rule, hook, written, now });
        }
      }
    }
  }
  return all;
}

/** The project as it would be with these mends. Nothing is written. */
export function withMends(project: Project, mends: Mended[]): Project {
  const latest = new Map<Declared, Registration>(mends.map(({ written, now }) => [written, now]));
  const mended = (registration: Registration): Registration => latest.get(registration) ?? registration;
  const hooks = new Map(
    allHooks(project).map((hook): [Hook, Hook] => {
      const own = mends.filter(({ written }) => hook.registrations.includes(written));
      const madeExecutable = [...new Set(own.flatMap(({ executable }) => executable ?? []))];
      return [
        hook,
        own.length === 0 ? hook : { ...hook, registrations: hook.registrations.map(mended), madeExecutable },
      ];
    }),
  );
  return {
    ...project,
    registry: { ...project.registry, registrations: project.registry.registrations.map(mended) },
    hooks: project.hooks.map((hook) => hooks.get(hook) ?? hook),
    untested: project.untested.map((hook) => hooks.get(hook) ?? hook),
  };
}
