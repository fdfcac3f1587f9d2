import { basename } from 'node:path';
import { capped } from '../base/quoting.js';
import { printable } from '../base/safe-text.js';
import type { Inspected, InspectedHook } from '../commands/inspect/result.js';
import { describeEvent } from '../events/describe.js';
import { colors, count, filled, WIDTH, wrapped } from './output.js';
import { table } from './table.js';
import { unjudgedLines } from './unjudged.js';

const VERBS: Record<InspectedHook['does'][number]['effect'], string> = {
  allow: 'approves',
  rewrite: 'rewrites',
  block: 'blocks',
  ask: 'asks about',
  halt: 'ends the run on',
  defer: 'defers',
  none: '',
  'tells-model': 'tells the model on',
  'tells-user': 'tells you on',
};
// What is written there is run or obeyed later.
const ACTS_LATER =
  /^~\/\.(?:\w*rc|\w*profile|zshenv|gitconfig|\w+\.json|ssh\/.*)$|\/(?:settings(?:\.local)?\.json|hooks\.json|config\.toml)$|^\.git\/(?:hooks\/|config$)|LaunchAgents|autostart|systemd/;
// Nearly every hook starts these.
const USUAL =
  /^(?:(?:ba|da)?sh|cat|jq|e?grep|sed|awk|tr|cut|head|tail|wc|sort|uniq|date|dirname|basename|mkdir|echo|printf|env|test|true|node|python[\d.]*|ls|find|xargs|touch|mktemp|tee|stat|realpath|readlink)$/;

export function inspectedLines({ hooks, calls, unjudged }: Inspected): string[] {
  // With many hooks, each gets less room.
  const most = hooks.length > 8 ? 1 : 3;
  const twice = [...new Set(calls.flatMap((call) => call.twice))];
  const surprises = (label: string, of: (hook: InspectedHook) => string[]): string[] =>
    hooks
      .filter((hook) => of(hook).length > 0)
      .flatMap((hook, at) => wrapped(at === 0 ? label : '', `${hook.hook}: ${listed(of(hook), 4)}`));
  const first = [
    ...surprises('approves', (hook) => examples(hook, 'allow')),
    ...surprises('credentials', ({ credentials }) => credentials),
    ...surprises('hosts', ({ connects }) => connects),
    ...surprises('installs', ({ installs }) => installs),
    ...surprises('changes', ({ writes }) => writes.filter((path) => ACTS_LATER.test(path))),
    ...surprises('background', ({ lingers }) =>
      lingers ? ['may start work that was not watched to its end'] : [],
    ),
    ...surprises('not reached', ({ unseen }) =>
      unseen.map(({ file, line, word }) => `${word} in ${basename(file)}:${line}`),
    ),
    ...surprises('rewrites', (hook) => examples(hook, 'rewrite')),
    ...(twice.length > 0 ? wrapped('runs twice', twice.join(', ')) : []),
  ];
  const rows = calls.map(({ event, tool, hooks: names, ms, context_chars }) => [
    [event, tool ?? []].flat().join(' '),
    `${names.length}`,
    `${ms} ms`,
    `${context_chars}`,
  ]);
  const [head = '', ...figures] = table([
    ['everyday call', 'hooks', 'time', 'characters of context'],
    ...rows,
  ]);
  return [
    ...(first.length > 0 ? [colors.yellow(colors.bold('What may surprise you')), ...first, ''] : []),
    ...hooks.flatMap((hook) => hookLines(hook, most)),
    ...(rows.length > 0 ? ['', colors.dim(head), ...figures, ''] : []),
    ...unjudgedLines(unjudged),
    hooks.length > 0
      ? `This is what ${count(hooks.length, 'hook')} did on made-up events. Code that was not reached may do more.`
      : 'No command hook is registered here.',
  ];
}

function hookLines(hook: InspectedHook, most: number): string[] {
  const { reached, events, runs, reads, writes, trouble } = hook;
  const effects = [...new Set(hook.does.map(({ effect }) => effect))].filter(
    (effect) => effect !== 'allow' && effect !== 'rewrite',
  );
  const lists = {
    runs: runs.filter((name) => !USUAL.test(name)),
    reads: reads.filter((path) => !writes.includes(path)),
    writes,
  };
  const parts = [
    ...effects.map(
      (effect) =>
        `${VERBS[effect]} ${listed(examples(hook, effect), effect.startsWith('tells') ? 1 : most + 1)}`,
    ),
    ...Object.entries(lists).flatMap(([verb, all]) =>
      all.length > 0 ? `${verb} ${listed(all, verb === 'runs' ? 5 : most)}` : [],
    ),
    ...(trouble === undefined ? [] : [capped(trouble, 100).replace(/… \(.*/, '…')]),
  ];
  const share = reached
    ? `${Math.floor((100 * reached.statements) / (reached.of || 1))}% reached`
    : 'reach not measured';
  const title = `${colors.bold(printable(hook.hook))} ${colors.dim(printable(`(${listed(events, 3)}; ${share})`))}`;
  return [
    title,
    ...(parts.length > 0
      ? filled(printable(parts.join('; ')).split(' '), WIDTH + 12).map((line) => `  ${line}`)
      : []),
  ];
}

function examples({ does }: InspectedHook, wanted: string): string[] {
  return [
    ...new Set(
      does.flatMap(({ effect, input, text }) => {
        const short = (each: string): string =>
          each.replace(/"\/project\//, '"').replace(/^(.{45}).{4,}/s, '$1…"');
        const result =
          text === undefined
            ? ''
            : `${effect === 'rewrite' ? ' to' : ':'} ${short(JSON.stringify(text.trim()))}`;
        return effect === wanted ? short(describeEvent(input)) + result : [];
      }),
    ),
  ];
}

function listed(all: string[], most: number): string {
  return all.length > most + 1
    ? `${all.slice(0, most).join(', ')} and ${all.length - most} more`
    : all.join(', ');
}
