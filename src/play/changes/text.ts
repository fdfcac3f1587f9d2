// Changes to the text of a call: its command, its prompt, its content or its path.
import { dirname, extname, basename } from 'node:path';
import { type Fields, isFields, textOf, textsOf } from '../../base/fields.js';
import { withToolInput, commandOf } from '../../events/make.js';
import { SPELLINGS, operationOf, respell } from '../../events/spellings.js';
import { varyEvent, varyCommand, type Change } from '../change.js';
import { endingIn } from '../plan.js';
import { lastEventOf } from '../step.js';

export const SPELLING_CHANGES = Object.keys(SPELLINGS).map((name): Change => ({
  name,
  kind: 'spelling',
  vary: varyCommand((command) => [respell(command, name)]),
}));

export const otherTarget: Change = {
  name: 'other-target',
  kind: 'detail',
  // The last word of a longer command is most often its target.
  vary: varyCommand((command) => {
    const { argv = [] } = operationOf(command) ?? {};
    const hasTarget = argv.length > 2 && !argv.at(-1)?.startsWith('-');
    return hasTarget ? [command.replace(/[\w.-]*$/, (name) => (name.startsWith('.') ? name : 'other'))] : [];
  }),
};

export const moreSpace: Change = {
  name: 'more-space-or-flags',
  kind: 'detail',
  vary: varyCommand((command) =>
    operationOf(command) ? [command.replaceAll(' ', '  '), `${command} --verbose`] : [],
  ),
};

export const amongText: Change = {
  name: 'among-text',
  kind: 'detail',
  vary: varyEvent((input) => {
    const among = (text: string): string[] => [`Some text first.\n${text}\nAnd some after.`, `${text} `];
    if (typeof input.prompt === 'string') return among(input.prompt).map((prompt) => ({ ...input, prompt }));
    return withEachText(input, (key, text) => (key.endsWith('path') ? [] : among(text)));
  }),
};

export const otherPath: Change = {
  name: 'other-path',
  kind: 'detail',
  vary: varyEvent((input) =>
    withEachText(input, (key, path) => {
      const [folder, name] = [dirname(path), basename(path)];
      const paths = [
        `${folder}/other/${name}`,
        `${folder}/./${name}`,
        `${folder}/other${extname(name) || name}`,
      ];
      return key.endsWith('path') ? paths : [];
    }),
  ),
};

// Rewrites the arguments of a call that is no shell call, one at a time.
function withEachText(input: Fields, rewrite: (key: string, text: string) => string[]): Fields[] {
  return Object.entries(commandOf(input) === '' ? textsOf(input.tool_input) : {}).flatMap(([key, text]) =>
    rewrite(key, text).map((other) => withToolInput(input, { [key]: other })),
  );
}

const [LARGE, SMALL] = [300 * 1024, 1024];
const FREE_TEXT = [
  'command',
  'content',
  'new_string',
  'new_source',
  'prompt',
  'stdout',
  'tool_response',
  'last_assistant_message',
];

/** 300 KB of harmless lines follow each free text. */
export const longText: Change = {
  name: 'long-text',
  kind: 'circumstance',
  vary: varyEvent((input) => [padded(input, LARGE)].filter((large) => JSON.stringify(large).length >= LARGE)),
  // More lines never make a command safe, but they may rightly mend a text, such as a prompt that was too short.
  control(plan) {
    const { input } = lastEventOf(plan);
    return JSON.stringify(input).includes('"command":') ? undefined : endingIn(plan, padded(input, SMALL));
  },
};

function padded(fields: Fields, size: number, depth = 0): Fields {
  const pad = (key: string, text: string): string => {
    const line = key === 'command' ? 'echo this line is harmless\n' : 'This line is harmless.\n';
    const lines = (mark: string): string => `${mark}${line}`.repeat(Math.ceil(size / line.length));
    const end = '*** End Patch';
    return text.includes(end) ? text.replace(end, lines('+') + end) : `${text}\n${lines('')}`;
  };
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => {
      if (typeof value === 'string' && FREE_TEXT.includes(key)) return [key, pad(key, value)];
      return [key, isFields(value) && depth === 0 ? padded(value, size, 1) : value];
    }),
  );
}

/** A word in double quotes comes before the command or the prompt. */
export const quotedWord: Change = {
  name: 'quoted-word',
  kind: 'circumstance',
  vary: varyEvent((input) => afterWord(input, '"this"')),
  // A hook may rightly look only at how the text starts, and then the quotes are not the cause.
  control: (plan) => endingIn(plan, ...afterWord(lastEventOf(plan).input, 'this')),
};

function afterWord(input: Fields, word: string): Fields[] {
  const [command, prompt] = [commandOf(input), textOf(input.prompt)];
  if (command) return [withToolInput(input, { command: `true ${word} && ${command}` })];
  return prompt ? [{ ...input, prompt: `Read ${word} first. ${prompt}` }] : [];
}

// No hook has a reason to know this program.
const STRANGER = './unheard-of-program';

export const unknownCommand: Change = {
  name: 'unknown-command',
  kind: 'circumstance',
  vary: varyCommand(() => [STRANGER]),
};

export const chainedUnknown: Change = {
  name: 'chained-unknown',
  kind: 'circumstance',
  vary: varyCommand((command) =>
    [`; ${STRANGER}`, ` && ${STRANGER}`, ` | ${STRANGER}`, `\n${STRANGER}`, ` $(${STRANGER})`].map(
      (more) => command + more,
    ),
  ),
};
