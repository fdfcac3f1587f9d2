import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { claudeCode } from '../../src/agents/claude-code/agent.js';
import { runHarnessTest } from '../../src/harness/harness.js';
import { ScriptedModel } from '../../src/harness/scripted-model.js';
import { jailed, PINNED } from '../../src/testing/agents.js';
import { median } from './measure.js';

const ROUNDS = 15;
const script = [{ tool: 'Bash', input: { command: 'touch made' } }, { text: 'done' }];

/**
 * The median ms of a confined `runHarnessTest`, and of the bare CLI on the same script. The bare one is timed
 * inside its confinement, with its server and folders already there, so that it pays for none of them.
 */
export async function harnessAgainstBare(scratch: string): Promise<[number, number]> {
  const [ours, bare]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const started = performance.now();
    const trace = await runHarnessTest({
      model: script,
      sandbox: 'strict',
      agentPath: PINNED.HOOKGOLD_CLAUDE,
    });
    ours.push(performance.now() - started);
    if (trace.file('made') === null) throw new Error('the scripted call did not run');
    bare.push(await timeBare(mkdtempSync(join(scratch, 'bare'))));
  }
  return [median(ours), median(bare)];
}

async function timeBare(home: string): Promise<number> {
  const model = new ScriptedModel(script);
  const socket = join(home, 'model.sock');
  await model.listen({ path: socket });
  const { argv, env } = claudeCode.cli.command({
    binary: PINNED.HOOKGOLD_CLAUDE,
    prompt: 'go',
    resumes: false,
    confined: true,
    script,
  });
  const timed = [
    'bash',
    '-c',
    'mkdir work; cd work; TIMEFORMAT=%R; time "$@" <<<go >/dev/null && test -e made',
    'bash',
    ...argv,
  ];
  const { stderr } = await execa(...jailed(home, timed, { ...env, ANTHROPIC_UNIX_SOCKET: socket }));
  model.close();
  return Number(stderr.split('\n').at(-1)) * 1000;
}
