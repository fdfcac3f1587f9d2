import { lossUnder } from '../../play/change.js';
import { installed } from '../../play/changes/world.js';
import { playOnce } from '../../play/play.js';
import { describeLoss, unstartedIn } from '../../play/result.js';
import { asRegistered } from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import type { ActingCall, Trial } from '../subjects.js';

const AS_INSTALLED = 'An installed plugin has only its own folder, without what git ignores. There';

export const lostWhenInstalled: Rule = {
  id: 'lost-when-installed',
  level: 'fault',
  cause:
    "A plugin's hook needs a file that lies outside the plugin's folder, or that git ignores, such as build output.",
  fix: "Commit the file, inside the plugin's folder. If it holds secrets, do not: make the hook work without it.",
  harm: 'dead',
  sign: /\.\.[/"']|\b(?:source|import|require)\b/,
  on: { trial: whenStarted, act: whenActing },
};

async function whenStarted({ session, played }: Trial): Promise<Problem | undefined> {
  const [varied] = installed.vary(played.plan, session);
  if (!varied || !played.last || played.last.missing.length > 0 || played.last.crash) return undefined;
  const there = await playOnce(session, varied);
  const missing = there.last?.missing[0];
  const why = unstartedIn(there)?.message ?? (missing && `it cannot find ${missing.name}`);
  return why && there.effect.decision !== 'unknown' ? { message: `${AS_INSTALLED} ${why}.` } : undefined;
}

async function whenActing(call: ActingCall): Promise<Problem | undefined> {
  const isPlugin = call.hook.registrations.some(({ source }) => source.plugin);
  const registered =
    isPlugin && !call.found.includes(lostWhenInstalled.id) ? await asRegistered(call) : undefined;
  const lost = registered && (await lossUnder(registered, installed));
  return lost && { message: `${AS_INSTALLED} ${describeLoss(call.effect, lost)}.`, examples: lost.examples };
}
