import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { lookUp } from '../base/fields.js';
import { readJson } from '../base/json.js';
import { UserError } from '../base/user-error.js';
import { validateWith } from '../corpus/validate.js';
import type { MockStep } from './formats.js';
import { validators } from './validators.generated.js';

function gated(approval: MockStep['approval']): MockStep[] {
  return [{ command: 'touch notes.txt', result: '', approval }, { text: 'I made notes.txt.' }];
}

export const SCENARIOS: Record<string, MockStep[]> = {
  text: [{ text: 'Hello. ' }, { text: 'This is the mock harness.' }],
  'tool-call': [{ text: 'I will run a command.' }, { command: 'echo hello', result: 'hello' }],
  thinking: [
    { thinking: 'The user wants an answer. ' },
    { thinking: 'A short one will do.' },
    { text: 'Here is the answer.' },
  ],
  error: [{ error: 'The model is not available.' }],
  'session-resume': [
    { resume: 'mock-session' },
    { text: 'Earlier, I read the README. ' },
    { text: 'I will go on from there.' },
  ],
  'interactive:yolo': gated('grant'),
  'interactive:prompt': gated('prompt'),
  'interactive:deny': gated('deny'),
  'interactive:timeout': gated('timeout'),
};

const KINDS = ['text', 'thinking', 'command', 'resume', 'error'];

/** The steps of a built-in scenario, or of a user's JSON file. */
export function loadScenario(name: string): MockStep[] {
  const builtIn = lookUp(SCENARIOS, name);
  if (builtIn) return builtIn;
  if (!name.endsWith('.json'))
    throw new UserError(`there is no scenario named "${name}"`, {
      hint: ['Give a .json file, or one of:', ...Object.keys(SCENARIOS)].join('\n'),
    });
  if (!existsSync(name)) throw new UserError('does not exist', { location: { file: name } });
  const document = readJson(isAbsolute(name) ? '/' : process.cwd(), name);
  const { steps } = validateWith(validators.mock, document);
  for (const [index, step] of steps.entries()) {
    const isOne =
      KINDS.filter((kind) => kind in step).length === 1 &&
      ('command' in step || Object.keys(step).length === 1);
    if (!isOne)
      throw new UserError(
        `a step has exactly one of ${KINDS.join(', ')}, and only a command has a result or an approval`,
        { location: document.locate(['steps', index]) },
      );
  }
  return steps;
}
