// What of a hook can be mutated, and what cannot.
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { forEachChild, parse, type SyntaxNode } from 'unbash';
import type { Hook } from '../../project/hook.js';

export interface MutableSource {
  source: string;
  /** The repository's other scripts that it sources or runs. */
  helpers: string[];
}

const SHELL = /(?:^|[\s/])(?:ba|da)?sh\b/;
const SCRIPT_PATH = /(?<![\w$.-])[\w./-]+\.(?:sh|bash|[cm]?[jt]s|py|rb|pl|jq|awk)(?=["']*$)/;
const DECIDES = ['If', 'Case', 'While', 'For', 'TestCommand'];

/** The hook's shell script, or why it has none to mutate. */
export function mutableSource(root: string, hook: Hook): MutableSource | string {
  const { script, command, registrations } = hook;
  if (script === undefined) return 'it has no script file';
  const bytes = isFile(join(root, script)) ? readFileSync(join(root, script)) : Buffer.alloc(0);
  const source = bytes.toString();
  const startedByShell = [
    command ?? '',
    ...registrations.map((each) => [each.command, ...(each.args ?? [])].join(' ')),
  ].some((line) => /^(?:\S*\/)?(?:ba|da)?sh +[^-\s]/.test(line));
  const shebang = /^\uFEFF?#!(.*)/.exec(source)?.[1];
  const isShell =
    /\.(?:ba)?sh$/.test(script) ||
    (shebang === undefined ? startedByShell && !basename(script).includes('.', 1) : SHELL.test(shebang));
  if (!isShell) return 'its handler is no shell script';
  // Every copy would differ from it, and could be caught for that alone.
  if (!isUtf8(bytes)) return `${script} is not UTF-8`;

  const nodes = descendants(parse(source));
  const folders = [
    dirname(script),
    ...registrations.flatMap(({ source: { plugin } }) => plugin?.root ?? []),
    '.',
  ];
  const helpers = [
    ...new Set(
      nodes
        .flatMap((node) => (node.type === 'Word' ? (SCRIPT_PATH.exec(node.text)?.[0] ?? []) : []))
        .flatMap(
          (tail) =>
            folders
              .map((folder) => join(folder, tail))
              .find((path) => !path.startsWith('..') && isFile(join(root, path))) ?? [],
        ),
    ),
  ].filter((path) => path !== script);
  const decides = nodes.some(
    (node) =>
      DECIDES.includes(node.type) || (node.type === 'Command' && /^e?grep$/.test(node.name?.value ?? '')),
  );
  return helpers.length > 0 && !decides
    ? `its handler only hands over to ${helpers.join(', ')}`
    : { source, helpers };
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

function descendants(node: SyntaxNode): SyntaxNode[] {
  const all = [node];
  forEachChild(node, (child) => void all.push(...descendants(child)));
  return all;
}
