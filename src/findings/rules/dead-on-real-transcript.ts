import { posix } from 'node:path';
import { ZERO_ID } from '../../agents/events.js';
import { exchangesMeantBy, transcriptText } from '../../agents/transcript.js';
import { fieldsOf, jsonLines, textOf, tryJson } from '../../base/fields.js';
import { capped } from '../../base/quoting.js';
import { playVariant } from '../../play/change.js';
import { altered } from '../../play/plan.js';
import { play } from '../../play/play.js';
import { describeChange } from '../../play/result.js';
import { PLACES } from '../../sandbox/spec.js';
import { seedsAmong } from '../family.js';
import type { Problem, Rule } from '../rule.js';
import type { CaseCall } from '../subjects.js';

export const deadOnRealTranscript: Rule = {
  id: 'dead-on-real-transcript',
  level: 'fault',
  cause:
    "The case's transcript has a shape that the agent never writes, and the hook does otherwise on the same conversation in the real shape.",
  fix: "Read the agent's own lines.",
  harm: 'dead',
  sign: /transcript/i,
  on: { hook: ({ passed }) => Promise.all(seedsAmong(passed).slice(0, 8).map(check)) },
};

async function check(call: CaseCall): Promise<Problem | undefined> {
  const { session, agent, input, settings, plan, effect } = call;
  const { fixture, home, setup } = plan.state;
  if (![fixture, home, setup, settings.include].some(Boolean)) return undefined;
  for (const given of [input.transcript_path, input.agent_transcript_path].map(textOf).filter(Boolean)) {
    const path = posix.resolve(PLACES.project, given.replace(/^~/, PLACES.home));
    const text = (await play(session, altered(plan, { start: { argv: ['cat', path] } }))).last?.stdout ?? '';
    const whole = tryJson(text);
    // It may also have been taken for one JSON document.
    const lines =
      whole === undefined ? jsonLines(text) : [fieldsOf(whole).messages ?? whole].flat().map(fieldsOf);
    const guessed = lines.find(
      (line) => exchangesMeantBy(line).length > 0 && (Array.isArray(whole) || !agent.transcript.isReal(line)),
    );
    if (!guessed) continue;
    const real = agent.transcript.write(lines.flatMap(exchangesMeantBy), {
      id: textOf(input.session_id) || ZERO_ID,
      cwd: PLACES.project,
    });
    const played = await playVariant(
      call,
      altered(plan, { state: { files: { [path]: transcriptText(real) } } }),
    );
    const change = describeChange(effect, played);
    if (change === undefined) continue;
    const example = agent.transcript.write([{ assistant: '…' }], { id: '', cwd: '' }).at(-1);
    return {
      call,
      examples: [{ variation: 'real-transcript', plan: played.plan }],
      message: `${agent.title} never writes a line like ${capped(JSON.stringify(guessed), 120)}. On the same conversation in its own shape, ${change}.`,
      fix: `Read lines such as ${JSON.stringify(example, ['type', 'message', 'payload', 'role', 'content', 'text'])}`,
    };
  }
  return undefined;
}
