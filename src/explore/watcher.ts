// Plays one draft, and says what the hook did in it.
import { isWithin } from '../base/paths.js';
import { accidentIn, isTrouble, withoutTimes } from '../cases/record/accidents.js';
import { elsewhen, withPlayOf, type Draft } from '../cases/record/draft.js';
import { record, type Recording } from '../cases/record/record.js';
import type { Settings } from '../corpus/formats.js';
import type { Code } from '../coverage/code.js';
import { measure, type Measured } from '../coverage/measure.js';
import type { Explanation } from '../languages/explain.js';
import type { Observer } from '../play/call.js';
import { altered, DEFAULT_TIMEOUT_MS, type Play } from '../play/plan.js';
import { play } from '../play/play.js';
import type { Played } from '../play/result.js';
import type { Session } from '../play/session.js';
import { parseTrace, traced, type Trace } from '../play/trace.js';
import { absolutePath } from '../play/writes.js';
import type { Hook } from '../project/hook.js';
import { PLACES } from '../sandbox/spec.js';
import { deedOf, FAILURE, type Deed } from './deeds.js';
import type { Prepare } from './prepared.js';
import { NO_REPLY, replyOf, type Reply } from './replies.js';
import { spelledPartsOf } from './states.js';

export interface Accident extends Explanation {
  /** The hook's own code failed, and lacked nothing. */
  isCrash?: boolean;
  stderr?: string;
}

export interface Seen {
  /** Undefined after an accident. */
  deed?: Deed;
  accident?: Accident;
  /** It hung, flooded or could not start, so more calls would only do the same. */
  isHopeless: boolean;
  reply: Reply;
  /** The statements that ran, each as its file's id and its index. */
  reached: string[];
  /** Absolute paths. */
  writes: string[];
  /** What the short ones among those hold. */
  texts: Map<string, string>;
  wasWatched: boolean;
  /** Absent also where the log was too long. */
  trace?: Trace;
  /** What it did, in another time zone. */
  recording?: Recording;
}

const PROGRAMS_A_CALL = 10;

export class Watcher {
  calls = 0;
  /** The calls, where one that starts many programs counts as several, and one that is watched twice that. */
  spent = 0;
  /** The files of which anything ran. */
  readonly ran = new Set<string>();
  private readonly seen = new Map<string, Seen>();

  constructor(
    private readonly session: Session,
    private readonly hook: Hook,
    private readonly code: Code,
    private readonly prepare: Prepare,
    private readonly mayWatch: boolean,
    private readonly isOwn: (word: string) => boolean,
    private readonly observe?: (hook: Hook, measured: Measured) => void,
  ) {}

  /** A setup script that `isAllInProject` need not run each time. A play that was watched is never made again. */
  async see(draft: Draft, { isAllInProject = false, watches = false } = {}): Promise<Seen> {
    const key = JSON.stringify(draft);
    const known = this.seen.get(key);
    if (known && (known.wasWatched || known.isHopeless || !watches || !this.mayWatch)) return known;
    const prepared = isAllInProject ? await this.prepare(this.hook, draft) : draft;
    const seen = await withPlayOf(this.hook, prepared, (plan) => this.seePlay(plan, watches));
    this.seen.set(key, seen);
    return seen;
  }

  /** Its own trace, or else that of the shortest play which ran all of its statements. */
  traceOf({ trace, reached }: Pick<Seen, 'trace' | 'reached'>): Trace | undefined {
    const covering = [...this.seen.values()].filter(
      (each) => each.trace && reached.every((statement) => each.reached.includes(statement)),
    );
    // The last of them had the most of the world.
    return trace ?? covering.toSorted((a, b) => b.reached.length - a.reached.length).at(-1)?.trace;
  }

  forget(): void {
    this.seen.clear();
  }

  async seePlay(given: Play, watches = false): Promise<Seen> {
    const { session, hook, code } = this;
    const plan = altered(given, {
      records: { writes: true, texts: true },
      settings: { ...patient(given.settings), ...elsewhen(hook) },
    });
    let recording: Recording | undefined;
    const texts = new Map<string, string>();
    const observe: Observer = (observed, planned) => {
      recording = record(observed, planned);
      for (const [path, text] of recording.written) if (text) texts.set(absolutePath(path), text.toString());
    };
    const measured = await measure(
      session,
      (watches && this.mayWatch && traced(session, plan)) || plan,
      code,
      observe,
    );
    // A runtime may refuse the probes, and a machine strace.
    const { status, results } = measured.played;
    const isRefused = /^\S*strace: /m.test(results[0]?.stderr ?? '');
    const isSuspect =
      isRefused ||
      (status !== 'timeout' && this.ran.size + measured.reached.size === 0 && accidentIn(measured.played));
    const played = isSuspect ? await play(session, plan, observe) : measured.played;
    this.calls++;
    this.observe?.(hook, { ...measured, played: { ...played, trace: measured.played.trace } });
    for (const { via } of measured.reached.keys()) this.ran.add(via);
    const accident = accidentOf(played, recording, given.settings);
    const writes = (played.effect.writes ?? [])
      .map(absolutePath)
      // A scratch file that a tool left behind is not the hook's work.
      .filter((path) => !isWithin(path, PLACES.tmp) || spelledPartsOf(path).some(this.isOwn));
    const deed = accident || !played.last ? undefined : deedOf(played.last, writes);
    const trace = measured.played.trace === undefined ? undefined : parseTrace(measured.played.trace);
    const statements = [...measured.reached].flatMap(([{ id }, indexes]) =>
      [...indexes].map((index) => `${id} ${index}`),
    );
    const { programs = 0 } = trace ?? this.traceOf({ reached: statements }) ?? {};
    this.spent += (1 + Math.floor(programs / PROGRAMS_A_CALL)) * (trace ? 2 : 1);
    return {
      deed,
      accident,
      recording,
      isHopeless: played.status !== 'pass',
      reply:
        deed && played.last ? replyOf(played.last, deed, writes.map(withoutTimes), this.isOwn) : NO_REPLY,
      reached: statements.toSorted(),
      writes,
      texts: new Map([...Object.entries(played.last?.written ?? {}), ...texts]),
      trace,
      wasWatched: watches,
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
    return {
      ...accident,
      message: `still running after ${timeout_ms} ms, and long after that`,
      hint: 'It may be waiting for a terminal, a lock or a server. If it rightly takes that long, raise its "timeout".',
    };
  const { code = 0, stdout = '', stderr = '' } = played.last ?? {};
  const logged = [...(recording?.written ?? [])].find(([, text]) => text && isTrouble(text.toString()));
  const complaint = stderr.split('\n').find(isTrouble);
  if (accident)
    return {
      ...accident,
      stderr,
      isCrash: played.last?.crash !== undefined && played.last.missing.length === 0,
    };
  if (logged) {
    const [name = ''] = /\w*Error\b.{0,120}?(?=\\n|$)/m.exec(logged[1]?.toString() ?? '') ?? [];
    return {
      message: `it catches an error of its own, and logs it in ${logged[0]}${name && `: ${name}`}`,
      isCrash: true,
    };
  }
  if (played.effect.triesInVain && stdout.includes(`${FAILURE}\n`))
    return { message: 'what a stub printed has spoilt its reply' };
  const error = code !== 0 && code !== 2 ? /^\/\S+: line \d+: .*/m.exec(stderr)?.[0] : undefined;
  if (error !== undefined && !complaint)
    return { message: `it exits ${code} after an error: ${error.slice(0, 300)}`, isCrash: true };
  if (complaint) return { message: `it lacks something in the sandbox: ${complaint.trim().slice(0, 300)}` };
  return code !== 0 && code !== 2 && `${stdout}${stderr}`.trim() === ''
    ? {
        message: `it exits ${code} without a word`,
        hint: 'Under set -e, a grep that finds nothing ends a script so.',
        isCrash: true,
      }
    : undefined;
}
