import type { Case } from '../../corpus/load-case.js';
import type { Attempt, CaseCall } from '../../findings/subjects.js';
import type { Hook } from '../../project/hook.js';
import { replayer } from '../../runner/attempt.js';
import type { Played, Session } from '../../runner/play.js';

const SHARED_CHARACTERS = 65_536;

/** The calls of a played case that an agent could make, each ready to be played again. */
export function caseCalls(
  session: Session,
  hook: Hook,
  name: string,
  { subject, played }: { subject: Case; played: Played },
): CaseCall[] {
  const { settings } = played;
  return played.calls.flatMap(({ finished, planned: { launch, input, ownEvent } }, index) => {
    const { agent, event, outcome, expected } = finished ?? {};
    if (!agent || !event || !input) return [];
    const calls = subject.calls.slice(0, index + 1).map((call) => ({ input: call.input }));
    const replays = new Map<string, Promise<Attempt>>();
    const { files, expect_file, exit_code = 0 } = expected ?? {};
    const { locate } = subject.calls[index]?.expectation ?? {};
    const replay: CaseCall['replay'] = (inputs, variation = {}) => {
      const expectation =
        variation.expectsFiles && locate
          ? { expected: { exit_code, files, expect_file }, locate }
          : undefined;
      const again = replayer(
        session,
        hook,
        {
          ...subject,
          calls: [...calls.slice(0, -1), ...inputs.map((json) => ({ input: { json }, expectation }))],
        },
        { ownEvent },
      );
      const key = JSON.stringify([inputs, variation]);
      // A padded input is played once, and is too big to keep.
      if (key.length > SHARED_CHARACTERS) return again(variation);
      const attempt = replays.get(key) ?? again(variation);
      replays.set(key, attempt);
      return attempt;
    };
    return {
      root: session.root,
      hook,
      name,
      subject: { ...subject, calls },
      settings,
      agent,
      event,
      input,
      launch,
      outcome,
      expected,
      replay,
    };
  });
}
