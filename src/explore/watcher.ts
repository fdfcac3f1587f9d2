// Plays one draft, and says what the hook did in it.
import { stringsIn } from '../base/fields.js';
import { accidentIn, isTrouble } from '../cases/record/accidents.js';
import { elsewhen, withPlayOf, type Draft } from '../cases/record/draft.js';
import { record, type Recording } from '../cases/record/record.js';
import type { Settings } from '../corpus/formats.js';
import type { Code } from '../coverage/code.js';
import { measure } from '../coverage/measure.js';
import type { Explanation } from '../languages/explain.js';
import type { Observer } from '../play/call.js';
import { altered, DEFAULT_TIMEOUT_MS, type Play } from '../play/plan.js';
import { play } from '../play/play.js';
import type { Played } from '../play/result.js';
import type { Session } from '../play/session.js';
import { parseTrace, traced, type Trace } from '../play/trace.js';
import type { Hook } from '../project/hook.js';
import { deedOf, type Deed } from './deeds.js';
import type { Prepare } from './prepared.js';

export interface Accident extends Explanation {
  /** The hook's own code failed, and lacked nothing. */
  isCrash?: boolean;
}

export interface Seen {
  /** Undefined after an accident. */
  deed?: Deed;
  accident?: Accident;
  /** It hung, flooded or could not start, so more calls would only do the same. */
  isHopeless: boolean;
  /** Text that is equal for two plays in which the hook does the same, apart from repeating its input. */
  signature: string;
  /** The statements that ran, each as its file's id and its index. */
  reached: string[];
  trace?: Trace;
  /** What it did, in another time zone. */
  recording?: Recording;
}

export class Watcher {
  calls = 0;
  /** The files of which anything ran. */
  readonly ran = new Set<string>();
  private readonly seen = new Map<string, Seen>();

  constructor(
    private readonly session: Session,
    private readonly hook: Hook,
    private readonly code: Code,
    private readonly prepare: Prepare,
  ) {}

  async see(draft: Draft): Promise<Seen> {
    const key = JSON.stringify(draft);
    const seen =
      this.seen.get(key) ??
      (await withPlayOf(this.hook, await this.prepare(draft), (plan) => this.seePlay(plan)));
    this.seen.set(key, seen);
    return seen;
  }

  async seePlay(given: Play): Promise<Seen> {
    const { session, hook, code } = this;
    const plan = altered(given, {
      records: { writes: true },
      settings: { ...patient(given.settings), ...elsewhen(hook) },
    });
    let recording: Recording | undefined;
    const observe: Observer = (observed, planned) => void (recording = record(observed, planned));
    const measured = await measure(session, traced(session, plan) ?? plan, code, observe);
    // A runtime may refuse the probes, and a machine strace.
    const isSuspect =
      measured.played.status !== 'timeout' &&
      this.ran.size + measured.reached.size === 0 &&
      accidentIn(measured.played);
    const played = isSuspect ? await play(session, plan, observe) : measured.played;
    this.calls++;
    for (const { via } of measured.reached.keys()) this.ran.add(via);
    const accident = accidentOf(played, recording, given.settings);
    const deed = accident || !played.last ? undefined : deedOf(played.last);
    return {
      deed,
      accident,
      recording,
      isHopeless: played.status !== 'pass',
      signature: JSON.stringify([deed, saidIn(played), [...(recording?.written.keys() ?? [])]]),
      reached: [...measured.reached].flatMap(([{ id }, indexes]) =>
        [...indexes].toSorted((a, b) => a - b).map((index) => `${id} ${index}`),
      ),
      trace: measured.played.trace === undefined ? undefined : parseTrace(measured.played.trace),
    };
  }
}

/** A limit that no load on the machine should bring a hook to. Whether it keeps to its own is for `check` to say. */
export function patient({ timeout_ms = DEFAULT_TIMEOUT_MS }: Settings): Settings {
  return { timeout_ms: Math.max(Math.min(10 * timeout_ms, 3 * DEFAULT_TIMEOUT_MS), timeout_ms) };
}

function accidentOf(
  played: Played,
  recording: Recording | undefined,
  { timeout_ms = DEFAULT_TIMEOUT_MS }: Settings,
): Accident | undefined {
  const accident = accidentIn(played);
  if (accident && played.status === 'timeout')
    return { ...accident, message: `still running after ${timeout_ms} ms, and long after that` };
  const { code = 0, stdout = '', stderr = '' } = played.last ?? {};
  const logged = [...(recording?.written ?? [])].find(([, text]) => text && isTrouble(text.toString()));
  const complaint = stderr.split('\n').find(isTrouble);
  if (accident)
    return { ...accident, isCrash: played.last?.crash !== undefined && played.last.missing.length === 0 };
  if (logged) {
    const [error = ''] = /\w*Error\b.{0,120}?(?=\\n|$)/m.exec(logged[1]?.toString() ?? '') ?? [];
    return {
      message: `it catches an error of its own, and logs it in ${logged[0]}${error && `: ${error}`}`,
      isCrash: true,
    };
  }
  if (complaint) return { message: `it lacks something in the sandbox: ${complaint.trim().slice(0, 300)}` };
  return code !== 0 && code !== 2 && `${stdout}${stderr}`.trim() === ''
    ? {
        message: `it exits ${code} without a word`,
        hint: 'Under set -e, a grep that finds nothing ends a script so.',
        isCrash: true,
      }
    : undefined;
}

function saidIn({ last }: Played): string {
  const said = last?.outcome?.modelSees.join('\n') || `${last?.stdout}${last?.stderr}`;
  const texts = stringsIn(last?.input?.tool_input ?? last?.input?.prompt).flatMap((text) => [
    text,
    ...text.split(/[\s/]+/),
  ]);
  const repeated = new Set(texts.flatMap((text) => text.match(/\p{L}+/gu) ?? []));
  return (said.slice(0, 2000).match(/\p{L}+/gu) ?? []).filter((word) => !repeated.has(word)).join(' ');
}
