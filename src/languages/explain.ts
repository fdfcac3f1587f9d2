// What went wrong with a hook's code, for a person to read.
import { capped } from '../base/quoting.js';
import type { Crash, StartError } from './health.js';
import type { Missing, StartErrorCause } from './language.js';

export interface Explanation {
  message: string;
  hint?: string;
}

const INCLUDE = 'If it is in the repository but outside the hook\'s folder, add it to "include".';

const START_ERRORS: Record<StartErrorCause, Explanation> = {
  crlf: {
    message: 'the handler has CRLF line endings',
    hint: 'The agent cannot run it either. Save it with LF line endings.',
  },
  syntax: { message: 'the handler does not parse' },
  'embedded-syntax': { message: 'a program in the handler does not parse' },
  'unopened-script': { message: 'a script could not be opened', hint: INCLUDE },
  'unopened-data': { message: 'one of its own files could not be opened', hint: INCLUDE },
  'no-packages': { message: 'its packages could not be set up' },
  'no-server': {
    message: 'its server never listened',
    hint: 'It must listen on the port of its URL, which it gets as $PORT.',
  },
  'not-executable': {
    message: 'the handler could not be started',
    hint: 'Make it executable with chmod +x, and commit that.',
  },
  'not-started': { message: 'the handler could not be started' },
};

export function explainStartError({ cause, said, hasCrlf, remedy }: StartError): Explanation {
  if (remedy)
    return {
      message: `${START_ERRORS[cause].message}: ${capped(said, 500)}`,
      hint: `The sandbox has no network. Fetch them once with: ${remedy}`,
    };
  const { message, hint = hasCrlf ? 'That file has CRLF line endings. Save it with LF.' : undefined } =
    START_ERRORS[cause];
  return { message: `${message}: ${capped(said, 500)}`, ...(hint && { hint }) };
}

export function explainMissing(missing: Missing): Required<Explanation> {
  if (missing.kind === 'byte-order-mark')
    return {
      message: `${missing.file}:1 starts with a byte order mark, which the shell takes for part of a command.`,
      hint: 'Save it without the mark.',
    };
  return {
    message: `It could not find ${missing.name}, so its result here may mean nothing.`,
    hint:
      missing.kind === 'bash-syntax'
        ? 'That is bash syntax, and the command runs in /bin/sh. Move it into a bash script.'
        : 'Install it or stub it in bin/. For a file in the repository use "include"; for one outside it, HOOKGOLD_MOUNTS.',
  };
}

export function explainCrash({ kind, said }: Crash, code: number): string {
  if (kind === 'exception') return `it died of ${capped(said, 300)}`;
  return `it exited ${code}, ${said ? `saying: ${capped(said, 300)}` : 'as after a signal or a missing command'}`;
}
