import type { Agent } from '../../agents/agent.js';
import type { Settings } from '../../corpus/formats.js';
import { altered } from '../../play/plan.js';
import { play } from '../../play/play.js';
import { type Replied, repliesIn } from '../../play/result.js';
import { filesOf, sourceOf } from '../../project/hook-files.js';
import type { Problem, Rule } from '../rule.js';
import type { FailedCase, Trial } from '../subjects.js';

export const stdioIsSocket: Rule = {
  id: 'stdio-is-socket',
  level: 'fault',
  cause:
    'Opening `/dev/stdin` or `/dev/stderr` failed. Since a hook may hide that, a failed case is run again on pipes.',
  fix: 'Read with `cat` in a shell, `readFileSync(0)` in Node or `sys.stdin` in Python, and write errors with `>&2`.',
  harm: 'dead',
  sign: /\/dev\/(?:std|fd)|\/proc\/self\/fd/,
  on: {
    call: complaint,
    failedCase: passesOnPipes,
    trial: async (trial) => [...repliesIn(trial.played).map(complaint), await unreadOnSockets(trial)],
  },
};

function problem(agent: Agent, what: string): Problem {
  return {
    message: `${what}. ${agent.title} gives a hook sockets, which cannot be opened as /dev/stdin or /dev/stderr.`,
  };
}

function complaint({ agent, stderr, onSockets }: Replied): Problem | undefined {
  if (!onSockets || !/No such device or address|ENXIO/i.test(stderr)) return undefined;
  const [path] = /\/dev\/(?:std(?:in|out|err)|fd\/[012])\b|\/proc\/\w+\/fd\/[012]\b/.exec(stderr) ?? [];
  return path === undefined ? undefined : problem(agent, `Opening ${path} failed`);
}

// A hook may hide the error from opening /dev/stdin. The failure must come back on sockets, or it was chance.
async function passesOnPipes({ session, played }: FailedCase): Promise<Problem | undefined> {
  const [{ status, plan }, calls] = [played, repliesIn(played)];
  const call = calls.at(-1);
  if (status !== 'fail' || !call?.onSockets || calls.some(complaint)) return undefined;
  const passes = async (stdio: Settings['stdio']): Promise<boolean> =>
    (await play(session, altered(plan, { settings: { stdio } }))).status === 'pass';
  return (await passes('pipe')) && !(await passes('socket'))
    ? problem(call.agent, 'This case passes only when its stdio is pipes')
    : undefined;
}

// With no case to fail, what gives it away is that it reads its input from a pipe, and not from a socket.
async function unreadOnSockets({
  root,
  hook,
  registration,
  agent,
  session,
  played,
}: Trial): Promise<Problem | undefined> {
  if (agent.stdio !== 'socket' || registration.args) return undefined;
  const code = [registration.command, ...filesOf(root, hook).all.map((file) => sourceOf(root, file))];
  if (!code.some((text) => text.includes('/dev/stdin'))) return undefined;
  const through = { ...registration, command: `(${registration.command}\n) >/dev/null 2>&1; cat` };
  const leftOver = async (stdio: Settings['stdio']): Promise<string | undefined> =>
    (await play(session, altered(played.plan, { start: { through }, settings: { stdio } }))).last?.stdout;
  return (await leftOver('socket')) && (await leftOver('pipe')) === ''
    ? problem(agent, 'It reads its input only when stdin is a pipe')
    : undefined;
}
