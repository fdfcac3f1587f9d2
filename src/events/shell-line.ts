// The command of a shell call, taken apart far enough to write it in another way.
import { basename } from 'node:path';
import type { Command, Redirect, Word } from 'unbash';
import { edited } from '../languages/edits.js';
import type { Edit } from '../languages/language.js';
import { nodesOf, unwrapped } from '../languages/shell/command-line.js';

/** A simple command of the line itself, and not of a substitution in it. */
export interface Stage {
  node: Command;
  /** What it runs, behind any wrapper such as `sudo`. */
  name: Word;
  program: string;
  args: Word[];
  /** The arguments that are no flags. */
  operands: Word[];
  /** Its redirections to and from files. */
  redirects: (Redirect & { target: Word })[];
  /** It reads a pipe. */
  isReceiver: boolean;
}

export interface ShellLine {
  text: string;
  stages: Stage[];
  /** More can follow on its last line, which ends in no comment, here-document or `&`. */
  isOpenEnded: boolean;
}

const LONGEST = 4000;
const TAKES_FILES =
  /^(?:rm|rmdir|cat|head|tail|less|more|cp|mv|tee|touch|shred|base64|source|ls|mkdir|find|chmod|chown|git (?:add|rm|restore))$/;

/** Undefined for a line that does not parse, runs nothing or is very long. */
export function shellLine(text: string): ShellLine | undefined {
  const nodes = text.length > LONGEST ? [] : nodesOf(text);
  const [script] = nodes;
  if (script?.type !== 'Script' || script.errors?.length) return undefined;
  // A node comes after all that hold it.
  const words = [...nodes.entries()].filter(([, { type }]) => type === 'Word' || type === 'HereDocBody');
  const own = nodes.filter((node, index) => !words.some(([at, word]) => at < index && isInside(node, word)));
  const receivers = own.flatMap((node) => (node.type === 'Pipeline' ? node.commands.slice(1) : []));
  const stages = own.flatMap((node): Stage[] => {
    if (node.type !== 'Command' || !node.name) return [];
    const [name, ...args] = unwrapped([node.name, ...node.args]).filter((word) => word.type === 'Word');
    if (!name) return [];
    const redirects = node.redirects.flatMap((each) =>
      each.type === 'Redirect' &&
      each.target &&
      !each.operator.endsWith('&') &&
      each.target.value !== '/dev/null'
        ? { ...each, target: each.target }
        : [],
    );
    const operands = args.filter(({ value }) => !value.startsWith('-'));
    const [program, isReceiver] = [basename(name.value), receivers.includes(node)];
    return [{ node, name, program, args, operands, redirects, isReceiver }];
  });
  const last = script.commands.at(-1);
  const isOpenEnded =
    last?.end === text.length &&
    !last.background &&
    !text.endsWith(';') &&
    !own.some(({ type }) => type === 'HereDoc');
  return stages.length > 0 ? { text, stages, isOpenEnded } : undefined;
}

function isInside(inner: { pos: number; end: number }, outer: { pos: number; end: number }): boolean {
  return inner.pos >= outer.pos && inner.end <= outer.end;
}

/** The program with its subcommand, as in `git push`. */
export function verbOf({ program, args }: Stage): string {
  const subcommand = args.find(
    ({ value }, index) => !value.startsWith('-') && !/^-[cC]$/.test(args[index - 1]?.value ?? ''),
  );
  return `${program} ${subcommand?.value ?? ''}`;
}

/** The arguments of a stage that name a file or a folder. */
export function fileOperands(stage: Stage): Word[] {
  const { program, args, operands } = stage;
  const takesFiles = TAKES_FILES.test(program) || TAKES_FILES.test(verbOf(stage));
  const hasLeader = /^(?:git|chmod|chown)$/.test(program);
  const isFile = (word: Word): boolean =>
    program === 'find'
      ? word === args[0]
      : !(hasLeader && word === operands[0]) && !/^\d+$|:/.test(word.value);
  return operands.filter((word) =>
    takesFiles ? isFile(word) : /^(?:~|\.{0,2}|\$HOME)\/[\w./-]*$/.test(word.value),
  );
}

/** The line, with the edits that `edit` gives for each stage. */
export function withEdits({ text, stages }: ShellLine, edit: (stage: Stage) => Edit | Edit[]): string {
  return edited(text, stages.flatMap(edit));
}

export function replacing({ pos, end }: Word, text: string): Edit {
  return { start: pos, end, text };
}

/** Text as a word in double quotes, as an agent writes a message. */
export function doubleQuoted(text: string): string {
  return `"${text.replaceAll(/[\\"$`]/g, '\\$&')}"`;
}
