// Compares the permission rules of both sides, on examples of each rule that only one of them has.
import { agentNamed } from '../../agents/lookup.js';
import type { PermissionRule } from '../../agents/registration.js';
import type { Decision } from '../../agents/reply.js';
import type { Fields } from '../../base/fields.js';
import { makeEvent } from '../../events/make.js';
import { decisionOn, playAllHooks, rulesOn } from '../../play/all-hooks.js';
import { loosens } from '../../play/effect.js';
import { playOfEvent } from '../../play/plan.js';
import type { Session, Sides } from '../../play/session.js';
import { loosenedBounds } from '../../project/bounds.js';
import { allHooks } from '../../project/project.js';
import type { Difference } from './comparer.js';
import { otherThan, SIDES, type Side } from './revision.js';

/** Where the final decision differs, and a description of all that is looser. A rule counts even where a hook makes up for it. */
export async function comparePermissions(
  sides: Sides,
  changed: string[],
): Promise<{ differences: Difference[]; loosened: string[] }> {
  const [base, candidate] = [sides.base.project, sides.candidate.project];
  const found = await sides.candidate.each(
    editedRules(sides),
    (each) => compareRule(sides, each),
    'permission rules',
  );
  const unread = [base, candidate].flatMap(({ registry }) =>
    registry.unjudged.filter(({ type, file }) => type === 'rules' && changed.includes(file)),
  );
  return {
    differences: found.flatMap(({ differences }) => differences),
    loosened: [
      ...found.flatMap(({ loosened }) => loosened),
      ...loosenedBounds(base, candidate),
      ...new Set(unread.map(({ file }) => `it changes ${file}, whose rules hookgold cannot compare`)),
    ],
  };
}

// An exception holds only for the rules before it, so it counts as edited whenever one of its kind is, or moves.
function editedRules(sides: Sides): { side: Side; rule: PermissionRule }[] {
  const keysOn = (side: Side): string[] => {
    const { permissions } = sides[side].project.registry;
    const isException = ({ rule }: PermissionRule): boolean => rule.includes('(!');
    return permissions.map(({ source, kind, rule }, at) =>
      JSON.stringify([
        source.agent,
        kind,
        rule,
        permissions
          .slice(at + 1)
          .filter((each) => each.kind === kind && isException(each))
          .map((each) => each.rule),
      ]),
    );
  };
  const keys = { base: keysOn('base'), candidate: keysOn('candidate') };
  return SIDES.flatMap((side) =>
    sides[side].project.registry.permissions.flatMap((rule, at) =>
      keys[otherThan(side)].includes(keys[side][at] ?? '') ? [] : { side, rule },
    ),
  );
}

async function compareRule(
  sides: Sides,
  { side, rule }: { side: Side; rule: PermissionRule },
): Promise<{ differences: Difference[]; loosened: string[] }> {
  const agent = agentNamed(rule.source.agent);
  const { project } = sides[side];
  const calls = (agent.permissions?.examples(rule) ?? []).map((call) => makeEvent(agent, 'PreToolUse', call));
  const byRules = (session: Session, sent: Fields): Decision =>
    decisionOn(session.project, agent, sent, []).decision;
  const turned = calls.filter((sent) => byRules(sides.base, sent) !== byRules(sides.candidate, sent));
  const looser = turned.filter((sent) => loosens(byRules(sides.base, sent), byRules(sides.candidate, sent)));
  const isUntold =
    (rule.kind === 'allow') === (side === 'candidate') &&
    !calls.some((sent) => rulesOn(project, agent, sent).includes(rule)) &&
    !rule.rule.includes('(!') &&
    !agent.permissions?.neverMatches(rule, project.registry.permissions, () => true);
  const verb = side === 'base' ? 'removes' : 'adds';
  const loosened =
    looser.length > 0 || isUntold ? [`it ${verb} the ${rule.kind} rule ${JSON.stringify(rule.rule)}`] : [];
  const [hook] = allHooks(project);
  const [sent] = [...looser, ...turned];
  if (!hook || !sent) return { differences: [], loosened };
  const plan = playOfEvent(hook, agent, sent);
  const final = async (session: Session): Promise<Decision> =>
    decisionOn(session.project, agent, sent, await playAllHooks(session, plan)).decision;
  const [before, after] = [await final(sides.base), await final(sides.candidate)];
  return {
    differences: before === after ? [] : [{ hook: null, witness: { plan }, before, after }],
    loosened,
  };
}
