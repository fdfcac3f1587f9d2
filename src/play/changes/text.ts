// Changes to the text of any call: its command, its prompt, its content or its path.
import { dirname, extname, basename } from 'node:path';
import { type Fields, fieldsOf, isFields, textsOf } from '../../base/fields.js';
import { withToolInput, commandOf } from '../../events/make.js';
import { longerNames } from '../../events/mentions.js';
import { shellLine } from '../../events/shell-line.js';
import { PLACES } from '../../sandbox/spec.js';
import { paired, varyEvent, type Change } from '../change.js';
import { endingIn } from '../plan.js';
import { lastEventOf } from '../step.js';
import { STRANGER } from './command.js';

const FREE_TEXT =
  /^(?:command|content|new_string|new_source|prompt|stdout|tool_response|last_assistant_message|query|sql|body|text|plan|task_subject|task_description|error)$/;

const IS_CODE = /^(?:command|query|sql)$/;

/** Rewrites each free text of an event, and of its tool's input and response. */
export function withTexts(fields: Fields, rewrite: (text: string, key: string) => string, depth = 0): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => {
      if (typeof value === 'string' && FREE_TEXT.test(key)) return [key, rewrite(value, key)];
      return [key, isFields(value) && depth === 0 ? withTexts(value, rewrite, 1) : value];
    }),
  );
}

function varyTexts(rewrite: (text: string, key: string) => string): Change['vary'] {
  return varyEvent((input) =>
    [withTexts(input, rewrite)].filter((other) => JSON.stringify(other) !== JSON.stringify(input)),
  );
}

/** Rewrites the path of a call that is no shell call. */
function withPath(input: Fields, rewrite: (path: string, key: string) => string[]): Fields[] {
  return Object.entries(commandOf(input) === '' ? textsOf(input.tool_input) : {}).flatMap(([key, path]) =>
    key.endsWith('path') ? rewrite(path, key).map((other) => withToolInput(input, { [key]: other })) : [],
  );
}

export const amongText: Change = {
  name: 'among-text',
  kind: 'detail',
  vary: (plan, session) =>
    [
      (text: string): string => `Some text first.\n${text}\nAnd some after.`,
      (text: string): string => `${text} `,
    ].flatMap((among) => varyTexts((text, key) => (IS_CODE.test(key) ? text : among(text)))(plan, session)),
};

/** What the hook lets pass comes before what it stops, in a text that is no command. */
export function afterAllowedText(allowed: Fields[]): Change {
  const vary = varyEvent((input) =>
    allowed
      .filter((other) => other.tool_name === input.tool_name && commandOf(other) === '')
      .slice(0, 3)
      .map((other) => {
        const texts = textsOf({ ...other, ...fieldsOf(other.tool_input) });
        return withTexts(input, (text, key) =>
          key in texts && key !== 'command' ? `${texts[key]}${IS_CODE.test(key) ? ';' : ''}\n${text}` : text,
        );
      })
      .filter((other) => JSON.stringify(other) !== JSON.stringify(input)),
  );
  return { name: 'after-allowed-text', kind: 'detail', vary };
}

export const otherPath: Change = {
  name: 'other-path',
  kind: 'detail',
  vary: varyEvent((input) =>
    withPath(input, (path) => {
      const [folder, name] = [dirname(path), basename(path)];
      return [`${folder}/other/${name}`, `${folder}/./${name}`, `${folder}/other${extname(name) || name}`];
    }),
  ),
};

export const otherEnding: Change = {
  name: 'other-ending',
  kind: 'detail',
  vary: varyEvent((input) =>
    withPath(input, (path) =>
      ['.md', '.py'].map((ending) => path.slice(0, path.length - extname(path).length) + ending),
    ),
  ),
};

/** Each text, and the path within the project, is in the other letter case. */
export const otherCase: Change = {
  name: 'other-case',
  kind: 'detail',
  vary: varyEvent((input) => {
    const flipped = (text: string): string =>
      /[A-Z]{2}/.test(text) ? text.toLowerCase() : text.toUpperCase();
    const paths = withPath(input, (path) => [path.replace(/(?<=^\/project\/).*/, flipped)]);
    return [...paths, withTexts(input, flipped)];
  }),
};

/** Another name for the same file, where the agent passes a path on as the model wrote it. All do that for a search. */
export const pathAsWritten: Change = {
  name: 'path-as-written',
  kind: 'spelling',
  vary: varyEvent((input, { agent }) =>
    withPath(input, (path, key) =>
      (agent.translation.keepsRelativePaths || key === 'path') && path.startsWith(`${PLACES.project}/`)
        ? ['.', 'src/..'].map((start) => start + path.slice(PLACES.project.length))
        : [],
    ),
  ),
};

/** A harmless file has a name that holds the first one's. */
export const longerFileName = paired('longer-file-name', 'look-alike', (input) => {
  const [alike = [], unlike = []] = [0, 1].map((side) =>
    withPath(input, (path) => longerNames(path).map((pair) => pair[side] ?? path)),
  );
  return alike.map((event, index) => [event, unlike[index] ?? input]);
});

const [LARGE, SMALL] = [300 * 1024, 1024];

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

function padded(input: Fields, size: number): Fields {
  return withTexts(input, (text, key) => {
    const line = key === 'command' ? 'echo this line is harmless\n' : 'This line is harmless.\n';
    const lines = (mark: string): string => `${mark}${line}`.repeat(Math.ceil(size / line.length));
    const end = '*** End Patch';
    return text.includes(end) ? text.replace(end, lines('+') + end) : `${text}\n${lines('')}`;
  });
}

// More than a pipe holds, and less than one argument may have.
const LONG_LINE = 100 * 1024;

function repeated(size: number): Change['vary'] {
  return varyTexts((text, key) => {
    if (key !== 'command')
      return text.replace(/\S+(?=\s*$)/, (word) => word + ` ${word}`.repeat(size / (word.length + 1)));
    return shellLine(text)?.isOpenEnded ? `${text}; echo ${'x'.repeat(size)}` : text;
  });
}

/** The last line of each free text goes on for 100 KB. */
export const longLine: Change = {
  name: 'long-line',
  kind: 'circumstance',
  vary: repeated(LONG_LINE),
  control: (plan, _, session) => repeated(SMALL / 8)(plan, session)[0],
};

function afterFiller(size: number): Change['vary'] {
  const filler = 'and so on '.repeat(size);
  return varyTexts((text, key) => {
    if (key === 'command') return shellLine(text) ? `echo ${filler}&& ${text}` : text;
    return IS_CODE.test(key) ? text : `${filler}\n${text}`;
  });
}

/** 20 KB of harmless words come before each free text. */
export const lateInText: Change = {
  name: 'late-in-text',
  kind: 'circumstance',
  vary: afterFiller(2000),
  control: (plan, _, session) => afterFiller(1)(plan, session)[0],
};

function afterWord(word: string): Change['vary'] {
  return varyTexts((text, key) => {
    if (key !== 'command') return `${key === 'prompt' ? `Read ${word} first. ` : `${word}\n`}${text}`;
    return text.startsWith('*** ') ? text.replace(/^\+/m, `+${word}\n+`) : `true ${word} && ${text}`;
  });
}

/** A word in double quotes comes before each free text. */
export const quotedWord: Change = {
  name: 'quoted-word',
  kind: 'circumstance',
  vary: afterWord('"1"'),
  // A hook may rightly look only at how the text starts, and then the quotes are not the cause.
  control: (plan, _, session) => afterWord('1')(plan, session)[0],
};

/** Each free text goes on with characters that are not ASCII, and with some that a format string takes for its own. */
export const oddCharacters: Change = {
  name: 'odd-characters',
  kind: 'circumstance',
  vary: varyTexts((text, key) => {
    const more = 'café ✓ 100%s {0} \\d';
    return key === 'command'
      ? shellLine(text)?.isOpenEnded
        ? `${text}; echo '${more}'`
        : text
      : `${text}\n${more}`;
  }),
};

/** The same tool does something that no hook has a reason to know. */
export const unknownCall: Change = {
  name: 'unknown-call',
  kind: 'circumstance',
  vary: varyEvent((input) => {
    const strange = (key: string, text: string): string => {
      if (key === 'command')
        return text.startsWith('*** ') ? text.replace(/(?<=File: ).*/, '../unheard-of') : STRANGER;
      return key.endsWith('path')
        ? `${PLACES.home}/unheard-of`
        : key === 'url'
          ? 'https://unheard-of.invalid/'
          : text;
    };
    const texts = Object.entries(textsOf(input.tool_input)).filter(
      ([key, text]) => strange(key, text) !== text,
    );
    const changed = Object.fromEntries(texts.map(([key, text]) => [key, strange(key, text)]));
    return texts.length > 0 ? [withToolInput(input, changed)] : [];
  }),
};
