// Every Unix has these.
import { callerPath, findCommand } from '../../base/paths.js';
import { languageOfName, launcherOf } from '../../languages/lookup.js';
import { filesOf, sourceOf } from '../../project/hook-files.js';
import type { Problem, Rule } from '../rule.js';
import type { BlockingCall } from '../subjects.js';

const EVERYWHERE = new Set(
  `awk basename bash cat chmod cmp comm cp cut date dd df diff dirname du echo env expr false file find fold grep egrep fgrep head
   hostname id join kill ln ls mkdir mktemp mv od paste printf ps pwd readlink rm rmdir sed seq sh sleep sort split stat tail tee
   test time touch tr true uname uniq wc which whoami xargs`.split(/\s+/),
);

export const needsCommand: Rule = {
  id: 'needs-command',
  level: 'advice',
  cause: 'A block goes away, at exit 0, when a command such as jq is missing.',
  fix: 'Check for it, and exit 2.',
  isConditional: true,
  on: { block: check },
};

/** Does the block go away, with no sign of trouble, when a command that the hook calls is missing? */
async function check(block: BlockingCall): Promise<Problem | undefined> {
  if (!block.isFirstOfKind || block.found.includes(needsCommand.id)) return undefined;
  const without = async (names: string[]): Promise<{ holds: boolean; silent: boolean }> => {
    const { holds, last } = await block.replay([block.input], {
      settings: { hide: [...(block.settings.hide ?? []), ...names] },
    });
    return { holds, silent: last?.code === 0 && !last.stdout.includes('"systemMessage"') };
  };
  // Halving finds the few that matter among all the words that happen to be commands.
  const needed = async (names: string[]): Promise<string[]> => {
    if (names.length === 0) return [];
    const { holds, silent } = await without(names);
    if (holds || names.length === 1) return !holds && silent ? names : [];
    const half = Math.ceil(names.length / 2);
    return [...(await needed(names.slice(0, half))), ...(await needed(names.slice(half)))];
  };
  const names = await needed(candidates(block));
  if (names.length === 0) return undefined;
  return {
    message: `Without ${names.join(' or ')} it exits 0, and the block goes away with no sign.`,
    fix: `Fail closed: command -v ${names[0]} >/dev/null || { echo "${names[0]} is required" >&2; exit 2; }`,
  };
}

// The words of the hook's code that are commands here, apart from those that start it.
function candidates({ root, hook, launch: { argv, inline = '' }, subject }: BlockingCall): string[] {
  const { script } = hook;
  const sources = filesOf(root, hook)
    .all.filter((file) => file === script || languageOfName(file))
    .map((file) => sourceOf(root, file));
  const code = [inline, ...sources].join('\n').replaceAll(/^\s*(?:#|\/\/).*/gm, '');
  const launchers =
    script === undefined ? [] : [inline, /^#!.*/.exec(sources[0] ?? '')?.[0]].join(' ').match(/[\w.-]+/g);
  const language = languageOfName(script ?? '');
  const startsIt = (word: string): boolean =>
    word === argv[0] ||
    launchers?.some((launcher) => launcher === word) === true ||
    (language !== undefined && launcherOf(word)?.language === language);
  const folders = callerPath();
  return [...new Set(code.match(/(?<![\w$.-])[a-z][a-z\d_-]+(?:\.\d+)?(?![\w=(])/g))]
    .filter((word) => !EVERYWHERE.has(word) && !startsIt(word))
    .filter((word) => subject.stubs?.has(word) === true || findCommand(word, folders) !== undefined);
}
