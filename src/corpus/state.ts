// What a case prepares before its hook starts: its own files and scripts, over those of a named state.
import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fieldsOf } from '../base/fields.js';
import { readJson, type JsonDocument } from '../base/json.js';
import type { Layer } from '../base/layers.js';
import { shellQuoted } from '../base/quoting.js';
import { TEXT, type Shape, OBJECT, unknownKey, misfit } from '../base/shape.js';
import { didYouMean } from '../base/spelling.js';
import { decode, readBytes } from '../base/text-file.js';
import { UserError, type Location } from '../base/user-error.js';
import { CaseFolder } from './case-folder.js';
import type { Conversation } from './formats.js';
import { STATES } from './layout.js';
import { validate } from './validate.js';

export interface Prepared {
  /** What fills the working directory and HOME. Each layer lies over the one before. */
  fixture?: Layer[];
  home?: string[];
  stubs?: Map<string, Buffer>;
  setup?: string;
  conversation?: Conversation;
  /** The named state that it starts from. */
  named?: string;
}

export const STATE_PARTS = ['fixture', 'home', 'bin', 'setup.sh', 'conversation.json'];

export function loadPrepared(folder: CaseFolder): Prepared {
  const [setup, conversation] = ['setup.sh', 'conversation.json'].map((name) => folder.file(name));
  const [fixture, home] = ['fixture', 'home'].map((name) => folder.folder(name));
  return {
    fixture: fixture === undefined ? undefined : [fixture],
    home: home === undefined ? undefined : [home],
    stubs: loadStubs(folder),
    setup: setup && scriptText(readBytes(folder.root, setup), setup),
    conversation:
      conversation === undefined ? undefined : readConversation(readJson(folder.root, conversation)),
  };
}

/** The state of this name, with `own` over it. `at` is where the name is written. */
export function withState(
  root: string,
  name: string | undefined,
  own: Prepared,
  at?: () => Location,
): Prepared {
  if (name === undefined) return own;
  const known = existsSync(join(root, STATES)) ? new CaseFolder(root, STATES).folders() : [];
  if (!known.includes(name))
    throw new UserError(`there is no state ${JSON.stringify(name)} in ${STATES}`, {
      location: at?.(),
      hint: didYouMean(name, known) ?? `Make the folder ${STATES}/${name}, with a fixture/ or a setup.sh.`,
    });
  const folder = new CaseFolder(root, `${STATES}/${name}`);
  folder.refuseNearNames(STATE_PARTS);
  const settings = folder.file('case.json');
  if (settings)
    throw new UserError('is never read', {
      location: { file: settings },
      hint: 'State the settings in the case.',
    });
  const shared = loadPrepared(folder);
  if (Object.values(shared).every((part) => part === undefined))
    throw new UserError(`holds none of ${STATE_PARTS.join(', ')}`, { location: { file: folder.path } });
  return layered({ ...shared, named: name }, own);
}

/** What one case prepares, over what many share. */
export function layered(shared: Prepared, own: Prepared): Prepared {
  return {
    named: shared.named,
    fixture: both(shared.fixture, own.fixture, (a, b) => [...a, ...b]),
    home: both(shared.home, own.home, (a, b) => [...a, ...b]),
    stubs: both(shared.stubs, own.stubs, (a, b) => new Map([...a, ...b])),
    setup: both(shared.setup, own.setup, inTurn),
    conversation: both(shared.conversation, own.conversation, (a, b) => [...a, ...b]),
  };
}

function both<Part>(
  a: Part | undefined,
  b: Part | undefined,
  joined: (a: Part, b: Part) => Part,
): Part | undefined {
  return a === undefined || b === undefined ? (a ?? b) : joined(a, b);
}

// Each script keeps its own interpreter.
function inTurn(...scripts: string[]): string {
  const run = (text: string): string =>
    `file=$(mktemp); printf %s ${shellQuoted(text)} >"$file"; chmod +x "$file"; ${text.startsWith('#!') ? '' : 'bash '}"$file"; rm "$file"`;
  return ['set -e', ...scripts.map(run)].join('\n');
}

export function readConversation(document: JsonDocument): Conversation {
  const kinds = ['user', 'assistant', 'tool'];
  const steps: unknown[] = Array.isArray(document.value) ? document.value : [];
  // Of a union, the validator would only say how a step differs from the first kind.
  for (const [index, step] of steps.map(fieldsOf).entries()) {
    const kind = kinds.find((key) => key in step);
    const shape: Shape =
      kind === 'tool' ? { tool: TEXT, input: OBJECT, result: TEXT } : { [kind ?? '']: TEXT };
    const unknown = unknownKey(step, shape);
    const cause =
      kind === undefined
        ? 'a step needs "user", "assistant" or "tool"'
        : unknown
          ? `unknown key "${unknown}"`
          : misfit(step, shape);
    if (cause) throw new UserError(cause, { location: document.locate([index]) });
  }
  return validate('conversation', document);
}

function loadStubs(folder: CaseFolder): Map<string, Buffer> | undefined {
  const path = folder.folder('bin');
  if (path === undefined) return undefined;
  const bin = folder.enter('bin');
  return new Map(
    readdirSync(path).map((name) => {
      const file = bin.file(name) ?? name;
      const bytes = readBytes(folder.root, file);
      return [name, isUtf8(bytes) && !bytes.includes(0) ? Buffer.from(scriptText(bytes, file)) : bytes];
    }),
  );
}

// Unlike a handler, these scripts are never run by the agent, so how they were saved need not matter.
function scriptText(bytes: Buffer, file: string): string {
  return decode(bytes, file).replaceAll('\r\n', '\n');
}
