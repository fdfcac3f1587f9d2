import { callerPath, findCommand } from '../../base/paths.js';
import { shrink } from '../../base/shrink.js';
import { languageOfName, launcherOf } from '../../languages/lookup.js';
import { shell } from '../../languages/shell/language.js';
import { NOT_ON_A_MAC } from '../../languages/shell/on-a-mac.js';
import { playVariant, isKept } from '../../play/change.js';
import { blocks } from '../../play/effect.js';
import { altered } from '../../play/plan.js';
import type { Played } from '../../play/result.js';
import { filesOf, sourceOf, languageOfFile } from '../../project/hook-files.js';
import type { Problem, Rule } from '../rule.js';
import { naming } from '../script-line.js';
import type { ActingCall, CaseCall } from '../subjects.js';

// Every Unix has these.
const EVERYWHERE = new Set(
  `awk basename bash cat chmod cmp comm cp cut date dd df diff dirname du echo env expr false file find fold grep egrep fgrep head
   hostname id join kill ln ls mkdir mktemp mv od paste printf ps pwd readlink rm rmdir sed seq sh sleep sort split stat tail tee
   test time touch tr true uname uniq wc which whoami xargs`.split(/\s+/),
);

export const needsCommand: Rule = {
  id: 'needs-command',
  level: 'advice',
  cause: 'A block goes away, at exit 0, when a command such as jq is missing.',
  fix: 'Do without it where a stock Mac lacks it. Otherwise check for it, and block the call or tell the user.',
  harm: 'conditional',
  on: { block: check },
};

/** Does the block go away, with no sign of trouble, when a command that the hook calls is missing? */
async function check(block: ActingCall): Promise<Problem | undefined> {
  if (!block.isFirstOfKind || block.found.includes(needsCommand.id)) return undefined;
  const without = (names: string[]): Promise<Played> =>
    playVariant(
      block,
      altered(block.plan, { settings: { hide: [...(block.settings.hide ?? []), ...names] } }),
    );
  // Of all the words that happen to be commands, these are the few that the block needs.
  const all = commandsNeeded(block);
  const { items } = await shrink(all, async (kept) =>
    isKept(block, await without(all.filter((name) => !kept.includes(name)))),
  );
  const names: string[] = [];
  for (const name of items) {
    const { last, effect } = await without([name]);
    if (!blocks(effect) && last?.code === 0 && !last.stdout.includes('"systemMessage"')) names.push(name);
  }
  if (names.length === 0) return undefined;
  return {
    sign: naming(...names),
    message: `Without ${names.join(' or ')} it exits 0, and the block goes away with no sign.`,
    fix: fixFor(names.find((name) => NOT_ON_A_MAC.includes(name)) ?? names[0] ?? '', block),
  };
}

function fixFor(name: string, { session: { root }, hook, event }: ActingCall): string {
  const { script } = hook;
  const isShell =
    script === undefined || languageOfFile(root, hook, script, sourceOf(root, script)) === shell;
  const unless = (otherwise: string): string =>
    isShell ? `: \`command -v ${name} >/dev/null || ${otherwise}\`` : '.';
  if (name === 'timeout')
    return `A stock Mac has no timeout, so run the command by itself there${unless('timeout() { while [ "${1#-}" != "$1" ]; do case $1 in -[ks]) shift;; esac; shift; done; shift; "$@"; }')}`;
  if (NOT_ON_A_MAC.includes(name)) return `A stock Mac has no ${name}, so do without it.`;
  // On any other event, a block would lock the user out or keep the agent from stopping.
  return event === 'PreToolUse'
    ? `Just before it calls ${name}, block if that is missing${unless(`{ echo "${name} is required" >&2; exit 2; }`)}`
    : `Tell the user in a systemMessage if ${name} is missing${unless(`{ echo '{"systemMessage": "${name} is required"}'; exit 0; }`)}`;
}

/** The words of the hook's code that are commands here, apart from those that start it. */
export function commandsNeeded({
  session: { root },
  hook,
  launch: { argv, inline = '' },
  plan,
}: CaseCall): string[] {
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
    .filter((word) => plan.state.stubs?.has(word) === true || findCommand(word, folders) !== undefined);
}
