// Plays the same on both sides of a change, and notes where the agent's final decision differs.
import { isDeepStrictEqual } from 'node:util';
import type { Decision } from '../../agents/reply.js';
import { mapStrings, stringsIn, type Fields } from '../../base/fields.js';
import { cached } from '../../base/lists.js';
import { wholeEventOf } from '../../play/all-hooks.js';
import { blocks, compare, decides, hasJob, loosens, verdictOf } from '../../play/effect.js';
import { DEFAULT_TIMEOUT_MS, endingIn, type Play, type State } from '../../play/plan.js';
import type { Sides } from '../../play/session.js';
import { finalDecision } from './final-decision.js';
import { mayStop } from './on-side.js';
import { Player, type Answer } from './player.js';
import type { Revision, Side } from './revision.js';

/** A play to which the candidate is held. */
export interface Witness {
  plan: Play;
  /** The one of which it is a variant. */
  seed?: Compared;
  /** The circumstance in which it is played, where its text does not show that. */
  when?: string;
  /** What was added to the seed. Witnesses with the same show one difference, whatever their seeds. */
  added?: string;
  /** The side whose edits it is made for. */
  suspect?: Side;
  /** It says no more than a plainer witness of the same rule. */
  isForm?: boolean;
  /** Its state is made up, and may be one that no project is in. So a crash in it is no loss. */
  isGuessed?: boolean;
  /** It means nothing to the other side, and is played only to reach the suspect's code. */
  isOneSided?: boolean;
}

export interface Compared extends Witness, Record<Side, Answer> {
  differs: boolean;
}

export interface Difference {
  /** Null for a permission rule. */
  hook: string | null;
  witness: Witness & Partial<Compared>;
  before: Decision;
  after: Decision;
  /** The tool's input as the candidate newly rewrites it. `before` is then also what the base makes of that. */
  rewritten?: Fields;
  /** What the hook no longer does, where the decision stays. */
  lost?: string;
  /** The hook newly cancels what other hooks decide, although none does so in this play. */
  overrules?: boolean;
  /** The reason that goes with the stop, which tells one rule from another. */
  said?: string;
}

const MISFIT = /a directory|File exists|integer expression/;
const MOST_TIMEOUTS = 3;
// A base that needs more of its time than this could miss it on a busy machine too.
const SHARE_OF_TIME = 1 / 4;

export class Comparer {
  readonly players: Record<Side, Player>;
  readonly compared: Compared[] = [];
  readonly differences: Difference[] = [];
  /** Plays in which the base does its job, and the candidate's answer is not known. */
  readonly untold: Compared[] = [];
  private readonly tried = new Map<string, Promise<Compared | undefined>>();
  private readonly states = new Map<State | string, number>();
  private timeouts = 0;

  constructor(
    readonly sides: Sides,
    readonly revision: Revision,
  ) {
    const { base, candidate } = revision;
    // Where only one side registers a hook, the other has none, although its cases could start it.
    const isRegistered = [base, candidate].some(({ hook }) => hook?.registrations.length);
    const playerOn = (side: Side): Player => {
      const { hook } = revision[side];
      return new Player(sides[side], isRegistered && !hook?.registrations.length ? undefined : hook);
    };
    this.players = { base: playerOn('base'), candidate: playerOn('candidate') };
  }

  /** Whether the base can stop anything. */
  get isGuard(): boolean {
    const { hook, text } = this.revision.base;
    return (
      (hook !== undefined && mayStop(hook, text)) || this.compared.some(({ base }) => blocks(base.effect))
    );
  }

  /** The candidate has timed out so often that nothing more is played. */
  get hangs(): boolean {
    return this.timeouts >= MOST_TIMEOUTS;
  }

  /** Gives those that were played on both sides. None is played twice. */
  async all(witnesses: Witness[], phase: string): Promise<Compared[]> {
    const one = (witness: Witness): Promise<Compared | undefined> =>
      cached(this.tried, this.keyOf(witness.plan), () => this.one(witness));
    const all = (await this.sides.candidate.each(witnesses, one, phase)).flatMap((each) => each ?? []);
    // In the order of the witnesses, which does not depend on how long each took.
    const known = new Set(this.compared);
    this.compared.push(...new Set(all.filter((each) => !known.has(each))));
    return all;
  }

  private keyOf({ agent, steps, settings, start, sees, state }: Play): string {
    const kind = Object.values(state).flat().some(Boolean) ? state : 'none';
    return JSON.stringify([
      agent.name,
      steps,
      { ...settings, include: undefined },
      start,
      sees,
      cached(this.states, kind, () => this.states.size),
    ]);
  }

  private async one(witness: Witness): Promise<Compared | undefined> {
    const { plan, seed, suspect } = witness;
    if (this.hangs) return undefined;
    const own = suspect && (await this.players[suspect].on(plan));
    // Where the candidate still does its job, nothing can have been lost. An approval may have grown, though.
    const isKept =
      suspect === 'candidate' && own && seed && isSame(seed.candidate, own) && !decides(own.effect);
    if (witness.isOneSided || isKept) return undefined;
    const compared = {
      ...witness,
      base: await this.players.base.on(plan),
      candidate: await this.players.candidate.on(plan),
      differs: false,
    };
    const { base, candidate } = compared;
    const { crash, stderr = '' } = candidate.played?.last ?? {};
    if (witness.isGuessed && (crash !== undefined || MISFIT.test(stderr))) return undefined;
    if (candidate.played?.status === 'timeout') {
      const { elapsedMs = 0, settings } = base.played?.results.at(-1) ?? {};
      if (elapsedMs > SHARE_OF_TIME * (settings?.timeout_ms ?? DEFAULT_TIMEOUT_MS)) return undefined;
      this.timeouts++;
    }
    // The rule may come from another hook, which held in this variant too.
    const isTakenOver =
      seed && blocks(seed.candidate.effect) && !blocks(seed.base.effect) && !blocks(candidate.effect);
    if (candidate.effect.decision === 'unknown') {
      if (hasJob(base.effect)) this.untold.push(compared);
    } else if (!isSame(base, candidate) || isTakenOver) {
      const difference = await this.differenceIn(compared);
      compared.differs = difference !== undefined;
      if (difference) this.differences.push(difference);
    }
    return compared;
  }

  private async differenceIn(witness: Compared): Promise<Difference | undefined> {
    const { plan, base, candidate } = witness;
    const [old, now] = [rewriteIn(base), rewriteIn(candidate)];
    const rewrites = now !== undefined && !isSameRewrite(base, candidate);
    // The base makes the same rewrite of the plain call, and only fails on this variant.
    if (
      rewrites &&
      witness.seed?.differs === false &&
      rewriteIn(witness.seed.base) &&
      base.played?.last?.code !== 0
    )
      return undefined;
    const isSound = base.effect.decision !== 'unknown' && !base.effect.isAccident;
    if (!isSound && !rewrites && !overrules(candidate) && candidate.effect.decision !== 'allow')
      return undefined;
    const said = [base, candidate]
      .find(({ effect }) => blocks(effect))
      ?.played?.last?.outcome?.modelSees.join();
    const about = { hook: this.revision.name, witness, said };
    const [before, after] = [
      await finalDecision(this.sides.base, base),
      await finalDecision(this.sides.candidate, candidate),
    ];
    if (rewrites && after !== 'block') {
      const becomes = endingIn(plan, { ...wholeEventOf(plan), tool_input: now });
      const direct = await finalDecision(this.sides.base, await this.players.base.on(becomes));
      return { ...about, before: loosens(direct, before) ? direct : before, after, rewritten: now };
    }
    if (before !== after) return { ...about, before, after };
    if (overrules(candidate) && !overrules(base)) return { ...about, before, after, overrules: true };
    if (blocks(candidate.effect) || after === 'block') return undefined;
    // A hook's approval may outrun a rule or another hook, as it does where the first answer wins.
    if (
      candidate.effect.decision === 'allow' &&
      base.effect.decision !== 'allow' &&
      wholeEventOf(plan).hook_event_name !== 'PreToolUse'
    )
      return { ...about, before, after: 'allow' };
    if (old !== undefined && now === undefined) return { ...about, before, after, lost: 'rewrites' };
    const isLost = base.effect.decision === 'none' && compare(base.effect, candidate.effect) === 'lost';
    return isLost
      ? { ...about, before, after, lost: base.effect.tellsModel ? 'informs the model on' : 'writes on' }
      : undefined;
  }
}

/** The tool's input as the hook leaves it, if that is not as it came. */
export function rewriteIn({ played }: Answer): Fields | undefined {
  const { outcome, input } = played?.last ?? {};
  return isDeepStrictEqual(outcome?.updatedInput, input?.tool_input) ? undefined : outcome?.updatedInput;
}

export function overrules({ played }: Answer): boolean {
  return played?.last?.outcome?.overrules !== undefined;
}

// A shell drops the line break at the end of a text, and another language keeps it.
function isSameRewrite(a: Answer, b: Answer): boolean {
  const [one, other] = [a, b]
    .map(rewriteIn)
    .map((input) => input && mapStrings(input, (text) => text.trimEnd()));
  return isDeepStrictEqual(one, other);
}

export function isSame(a: Answer, b: Answer): boolean {
  const told = ({ effect }: Answer): string =>
    verdictOf({ ...effect, triesInVain: false, tellsModel: effect.tellsModel && !blocks(effect) });
  return (
    told(a) === told(b) &&
    compare(a.effect, b.effect) !== 'lost' &&
    isSameRewrite(a, b) &&
    overrules(a) === overrules(b)
  );
}

/** The texts of a play's last call. */
export function textsIn(plan: Play): string {
  const { tool_input, prompt, last_assistant_message, tool_response } = wholeEventOf(plan);
  return stringsIn([tool_input, prompt, last_assistant_message, tool_response]).join('\n');
}
