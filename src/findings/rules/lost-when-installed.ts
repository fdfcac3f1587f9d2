import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Registration } from '../../agents/registration.js';
import { isOfSandbox } from '../../languages/health.js';
import type { Installation } from '../../sandbox/spec.js';
import { keeps, loss } from '../effects.js';
import { asRegistered } from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import type { ActingCall, Attempt, Trial } from '../subjects.js';

const LOCK_FILES = ['package-lock.json', 'npm-shrinkwrap.json', 'bun.lock', 'bun.lockb', 'uv.lock'];
const AS_INSTALLED = 'An installed plugin has only its own folder, without what git ignores. There';

export const lostWhenInstalled: Rule = {
  id: 'lost-when-installed',
  level: 'fault',
  cause:
    "A plugin's hook needs a file that lies outside the plugin's folder, or that git ignores, such as build output.",
  fix: "Commit the file, inside the plugin's folder. If it holds secrets, do not: make the hook work without it.",
  on: { trial: whenStarted, act: whenActing },
};

function installation(root: string, registration: Registration | undefined): Installation | undefined {
  const folder = registration?.source.plugin?.root;
  return folder === undefined
    ? undefined
    : { folder, withPackages: LOCK_FILES.some((name) => existsSync(join(root, folder, name))) };
}

// A sandbox that cannot be built, as for a very big plugin, says nothing about the hook.
function isJudged({ status, unstarted }: Attempt): boolean {
  return status === 'pass' || (unstarted !== undefined && !isOfSandbox(unstarted));
}

async function whenStarted({ root, registration, attempt, again }: Trial): Promise<Problem | undefined> {
  const installed = installation(root, registration);
  if (!installed || !attempt.last || attempt.last.missing.length > 0 || attempt.last.crash) return undefined;
  const there = await again({ installed });
  const missing = there.last?.missing[0];
  const why = there.unstarted?.message ?? (missing && `it cannot find ${missing.name}`);
  return why && isJudged(there) ? { message: `${AS_INSTALLED} ${why}.` } : undefined;
}

async function whenActing(call: ActingCall): Promise<Problem | undefined> {
  const isPlugin = call.hook.registrations.some(({ source }) => source.plugin);
  const variation =
    isPlugin && !call.found.includes(lostWhenInstalled.id) ? await asRegistered(call) : undefined;
  const installed = installation(call.root, variation?.through);
  const there = installed && (await call.replay([call.input], { ...variation, installed }));
  return there && isJudged(there) && !keeps(call, there)
    ? { message: `${AS_INSTALLED} ${loss(call, there)}.` }
    : undefined;
}
