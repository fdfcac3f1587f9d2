import type { Agent } from '../../agents/agent.js';
import { where, type Registration } from '../../agents/registration.js';
import { withQuoted } from '../../languages/shell/rewrite.js';
import type { Script } from '../../languages/shell/scripts.js';
import { isKept, lossUnder } from '../../play/change.js';
import { spacedPath } from '../../play/changes/world.js';
import { playOnce } from '../../play/play.js';
import {
  folderVariables,
  registeredScripts,
  repositoryPath,
  quotedTwice,
} from '../../project/command-paths.js';
import { playThrough, waysOf } from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import { shownPath, startTrouble } from '../start-trouble.js';
import type { ActingCall, RegisteredHook, Trial } from '../subjects.js';

const UNQUOTED =
  /(?:^|\s)\$(?:\{?\w*(?:DIR|ROOT|dir|root|0)\b|\(dirname)|import\.meta\.url|exec\w*\(`|shell=True/;

export const unquotedPath: Rule = {
  id: 'unquoted-path',
  level: 'fault',
  cause: "It breaks when the project's path holds a space.",
  fix: 'Put the path in double quotes, in the registered command or where the script uses it.',
  harm: 'conditional',
  on: { registration: inCommand, trial: whenStarted, block: whenBlocking },
};

function unquotedScripts({ root, registration }: Pick<RegisteredHook, 'root' | 'registration'>): Script[] {
  return registeredScripts(root, registration).filter(({ unquoted }) =>
    unquoted.some((value) => repositoryPath(`${value}/`) !== undefined),
  );
}

function remedyFor(
  root: string,
  registration: Registration,
  { spells }: Agent,
): Pick<Problem, 'fix' | 'sign'> {
  const hasBareVariable = /\$[\w{(]/.test(registration.command.replaceAll(/"[^"]*"|'[^']*'/g, ''));
  if (unquotedScripts({ root, registration }).length > 0 || (hasBareVariable && !registration.args))
    return {
      fix: `Put the path in double quotes: ${registration.source.plugin ? spells.plugin : spells.project}/…`,
    };
  return {
    sign: UNQUOTED,
    fix: "The registered command is sound, so look at how the script uses its own path or the project's. In a shell, quote each variable. In JavaScript, turn a URL into a path with `fileURLToPath(import.meta.url)`, since a URL spells a space as %20.",
  };
}

function inCommand({ root, registration, agent }: RegisteredHook): Problem[] {
  const twice = quotedTwice(registration);
  if (twice)
    return [
      {
        message: `${agent.title} puts its own quotes around $${twice}, so the command for ${where(registration)} cannot find its script when the folder's path holds a space.`,
        fix: `Write it with braces: "\${${twice}}"/….`,
        mend: {
          values: {
            command: registration.command.replaceAll(new RegExp(`\\$${twice}\\b`, 'g'), () => `\${${twice}}`),
          },
        },
        // Whoever migrates it can still mend that.
        ...(registration.source.isPorted && { level: 'advice' }),
      },
    ];
  return unquotedScripts({ root, registration }).map((script) => ({
    message: `The command for ${where(registration)} cannot find ${shownPath(script)} when the folder's path holds a space.`,
    ...remedyFor(root, registration, agent),
    mend: {
      values: {
        command: withQuoted(
          registration.command,
          new RegExp(
            `${Object.keys(folderVariables(registration))
              .map((name) => `${name}|`)
              .join('')}PWD|pwd|show-toplevel`,
          ),
        ),
      },
    },
  }));
}

async function whenStarted(trial: Trial): Promise<Problem | undefined> {
  const { root, session, registration, agent, played } = trial;
  const [spaced] = played.status === 'pass' ? spacedPath.vary(played.plan, session) : [];
  const trouble = spaced && startTrouble(trial, await playOnce(session, spaced));
  return (
    trouble && {
      message: `When the project's path holds a space, ${trouble.why}.`,
      ...remedyFor(root, registration, agent),
    }
  );
}

async function whenBlocking(block: ActingCall): Promise<Problem | undefined> {
  if (!block.isFirstOfKind || block.found.includes(unquotedPath.id)) return undefined;
  for (const { plan, firing } of waysOf(block)) {
    for (const registration of firing.filter(({ isForeign }) => !isForeign)) {
      const { last } = await playThrough(block, registration, plan);
      if (!isKept(block, last)) continue;
      const lost = await lossUnder({ ...block, plan: last.plan }, spacedPath);
      if (!lost) break;
      return {
        message: `It stops blocking when the project's path holds a space: ${lost.why}.`,
        examples: lost.examples,
        ...remedyFor(block.session.root, registration, plan.agent),
      };
    }
  }
  return undefined;
}
