import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { callerPath, findCommand } from '../../base/paths.js';
import type { Note } from '../../findings/finding.js';
import type { Session } from '../../runner/play.js';
import { replay, type Block } from './block.js';

// Every Unix has these.
const EVERYWHERE = new Set(
  `awk basename bash cat chmod cmp comm cp cut date dd df diff dirname du echo env expr false file find fold grep egrep fgrep head
   hostname id join kill ln ls mkdir mktemp mv od paste printf ps pwd readlink rm rmdir sed seq sh sleep sort split stat tail tee
   test time touch tr true uname uniq wc which whoami xargs`.split(/\s+/),
);
const INTERPRETERS: Record<string, string[]> = {
  js: ['node'],
  ts: ['node', 'bun', 'deno', 'tsx', 'npx'],
  py: ['python3', 'python', 'uv'],
  rb: ['ruby'],
  pl: ['perl'],
};

/** Does the block go away, with no sign of trouble, when a command that the hook calls is missing? */
export async function needsCommand(session: Session, block: Block): Promise<Note | undefined> {
  const without = async (names: string[]): Promise<{ holds: boolean; silent: boolean }> => {
    const { holds, finished } = await replay(session, block, [block.input], {
      settings: { hide: [...(block.settings.hide ?? []), ...names] },
    });
    return { holds, silent: finished?.code === 0 && !finished.stdout.includes('"systemMessage"') };
  };
  // Halving finds the few that matter among all the words that happen to be commands.
  const needed = async (names: string[]): Promise<string[]> => {
    if (names.length === 0) return [];
    const { holds, silent } = await without(names);
    if (holds || names.length === 1) return !holds && silent ? names : [];
    const half = Math.ceil(names.length / 2);
    return [...(await needed(names.slice(0, half))), ...(await needed(names.slice(half)))];
  };
  const names = await needed(candidates(session.root, block));
  if (names.length === 0) return undefined;
  return {
    id: 'needs-command',
    message: `Without ${names.join(' or ')} it exits 0, and the block goes away with no sign.`,
    fix: `Fail closed: command -v ${names[0]} >/dev/null || { echo "${names[0]} is required" >&2; exit 2; }`,
  };
}

// The words of the hook's code, and of the files that it names, that are commands here.
function candidates(
  root: string,
  { hook: { script }, start: { argv, inline = '' }, subject }: Block,
): string[] {
  const main =
    script !== undefined && existsSync(join(root, script)) ? readFileSync(join(root, script), 'utf8') : '';
  const nearby =
    script === undefined
      ? []
      : glob.sync(['*', '*/*', '../*/*'], {
          cwd: join(root, dirname(script)),
          absolute: true,
          suppressErrors: true,
        });
  const libraries = nearby.filter(
    (path) => /\.(?:sh|bash|[cm]?js|py)$/.test(path) && main.includes(path.slice(path.lastIndexOf('/') + 1)),
  );
  const code = [inline, main, ...libraries.map((path) => readFileSync(path, 'utf8'))]
    .join('\n')
    .replaceAll(/^\s*(?:#|\/\/).*/gm, '');

  const launchers =
    script === undefined
      ? []
      : [...(inline.match(/[\w.-]+/g) ?? []), ...(/^#!.*/.exec(main)?.[0].match(/[\w.-]+/g) ?? [])];
  const own = [argv[0], ...launchers, ...(INTERPRETERS[/[cm]?(\w\w)$/.exec(script ?? '')?.[1] ?? ''] ?? [])];
  const folders = callerPath();
  return [...new Set(code.match(/(?<![\w$.-])[a-z][a-z\d_-]+(?:\.\d+)?(?![\w=(])/g))]
    .filter((word) => !EVERYWHERE.has(word) && !own.includes(word))
    .filter((word) => subject.stubs?.has(word) === true || findCommand(word, folders) !== undefined);
}
