// What the agent would run or obey, and hookgold did not judge. A green result says nothing about it.
import { agentNamed } from '../agents/lookup.js';
import { isWildcard } from '../agents/matcher.js';
import { isLoaded, describeFault, type Declared, type Unjudged } from '../agents/registration.js';
import { textOf } from '../base/fields.js';
import { firstOfEach } from '../base/lists.js';
import type { Project } from '../project/project.js';
import { needsWhatSandboxLacks } from './start-trouble.js';

/** Lists it for the whole project. */
export function unjudgedIn(project: Project): Unjudged[] {
  const { root, registry } = project;
  const served = project.hooks.flatMap(({ registrations }) =>
    registrations.flatMap((each) => each.served ?? []),
  );
  // Two agents may read one file.
  const loaded = <Hook extends Declared>(hooks: Hook[]): Hook[] =>
    firstOfEach(hooks.filter(isLoaded), ({ source, event, matcher, fields }) =>
      JSON.stringify([source.file, event, matcher, fields]),
    );
  return [
    ...unreadSettings(project),
    ...registry.unjudged.filter(({ type }) => type !== 'settings'),
    ...loaded(registry.others.filter((hook) => !served.includes(hook))).map((hook) =>
      unjudged(
        hook,
        hook.fields.type === 'http'
          ? 'no hook.json with cases gives its "url", and a command to "serve" it'
          : 'hookgold runs only commands and http hooks',
      ),
    ),
    ...loaded(registry.registrations).flatMap((registration) => {
      if (registration.isForeign) return unjudged(registration, 'it is written for PowerShell');
      const reason = needsWhatSandboxLacks({
        root: (registration.source.isPersonal && project.personal?.root) || root,
        registration,
      })
        ? 'its command needs a file that is not in the repository, so it was not started'
        : notMeasured(registration);
      return reason === undefined ? [] : unjudged(registration, reason);
    }),
  ];
}

function notMeasured({ source, event, ownEvent = event, matcher }: Declared): string | undefined {
  const agent = agentNamed(source.agent);
  if (!agent.judge(event, { code: 0, stdout: '', stderr: '', ownEvent }))
    return `what ${agent.title} does with a reply on ${ownEvent} was not measured`;
  return isWildcard(matcher) || agent.matcherSubject(event)
    ? undefined
    : `what ${agent.title} tries a matcher on, on ${ownEvent}, was not measured`;
}

/** Lists the settings files that may hold hooks which cannot be read, or that switch hooks off on this machine. */
export function unreadSettings({ registry }: Project): Unjudged[] {
  const declared = [...registry.registrations, ...registry.others].map(({ source }) => source.file);
  const unread = registry.faults.filter(({ source }) => !declared.includes(source.file));
  return [
    ...firstOfEach(unread, ({ source }) => source.file).map((fault): Unjudged => ({
      file: fault.source.file,
      event: null,
      type: 'settings',
      reason: describeFault(fault),
    })),
    ...registry.unjudged.filter(({ type }) => type === 'settings'),
  ];
}

export function unjudged({ source, event, ownEvent = event, fields }: Declared, reason: string): Unjudged {
  return { file: source.file, event: ownEvent, type: textOf(fields.type) || 'command', reason };
}
