// What the commands of a stock Mac lack. They are BSD's, where Linux has GNU's.
import type { SyntaxNode } from 'unbash';
import { edited, lineAt } from '../edits.js';
import { allNodes, nodesOf, unquoted, unwrapped } from './command-line.js';

/** Programs that come with Linux and not with macOS. */
export const NOT_ON_A_MAC =
  'timeout flock setsid nproc tac shuf stdbuf numfmt md5sum sha1sum sha256sum gawk'.split(' ');

interface Lack {
  /** A command that needs it, as its words with spaces between them. */
  use: RegExp;
  instead: string;
  /** The Mac's own way. Code that has it too has a fallback. */
  fallback?: RegExp;
}

const flag = (program: string, flags: string): RegExp =>
  new RegExp(`^${program}(?: \\S+)*? (?:${flags})(?=[ =]|$)`);

const LACKS: Record<string, Lack> = {
  'grep-p': {
    use: /^[ef]?grep(?: -\S+)* (?:-[a-zA-Z]*P[a-zA-Z]*|--perl-regexp)(?= )/,
    instead: '`grep -E`, or `perl -ne`',
  },
  'sed-i': {
    use: /^sed(?: -\w+)* -[En]?i(?= [^ .])/,
    instead: '`sed -i.bak`',
    fallback: /sed -i ?(?:''|"")/,
  },
  'sed-escape': {
    use: /^sed .*?(?<!\\)\\[sSwWb]|^sed(?! -\w*[Er])(?: -\w+)* [^-].*?(?<!\\)\\[+?|]/,
    instead: '`sed -E` with classes such as `[[:space:]]`',
  },
  'date-d': {
    use: flag('date', '-u?d|--date'),
    instead: '`date -j -f` or `date -v` there',
    fallback: /\bdate(?: -u)? -u?[jvr]/,
  },
  'date-fraction': { use: /^date .*?%[369]N/, instead: 'whole seconds' },
  'stat-c': {
    use: flag('stat', '-L?c\\S*|--format|--printf'),
    instead: '`stat -f` there, or `wc -c`',
    fallback: /\bstat(?: -L)? -f/,
  },
  'realpath-m': {
    use: flag('(?:realpath|readlink)', '-[a-z]*[me][a-z]*|--relative-to|--canonicalize-missing'),
    instead: '`cd` and `pwd -P`',
  },
  'head-negative': { use: /^head -[nc] ?-\d/, instead: "`sed '$d'`" },
  'xargs-d': { use: /^xargs(?: -\S+)* -d/, instead: '`xargs -0`' },
  'find-printf': { use: flag('find', '-printf|-regextype'), instead: '`-exec`' },
  'du-b': { use: flag('du', '-[a-z]*b'), instead: '`wc -c`' },
  'mktemp-suffix': { use: flag('mktemp', '--suffix'), instead: '`mktemp -d`, with a file inside' },
  'awk-gensub': { use: /^awk [^]*?\b(?:gensub|strftime|asorti?) ?\(/, instead: "POSIX awk's functions" },
  ...Object.fromEntries(
    NOT_ON_A_MAC.map((name): [string, Lack] => [
      name,
      {
        use: new RegExp(`^${name}(?= |$)`),
        instead: `\`command -v ${name}\`, with a way to do without it`,
        fallback: name.endsWith('sum') ? /\b(?:md5|shasum)\b/ : undefined,
      },
    ]),
  ),
};
const REGEX_ESCAPE = { name: 'regex-escape', instead: 'classes such as `[[:space:]]` in `[[ =~ ]]`' };
const KNOWS_PLATFORMS = /\buname\b|OSTYPE|darwin|(?:sys|process)\.platform|platform\.system/i;

export interface MacLack {
  name: string;
  /** The command as it is written, and its line. */
  text: string;
  line: number;
  instead: string;
}

/** What a piece of shell needs and a stock Mac lacks. `code` is all of the hook, in which any fallback would stand. */
export function lackedOnAMac(source: string, code: string): MacLack[] {
  const nodes = KNOWS_PLATFORMS.test(code) ? [] : allNodes(source);
  const probes = nodes.filter(
    (node) =>
      node.type === 'If' && node.else && /\/dev\/null.*\/dev\/null|--version|''|""/.test(textOf(node.clause)),
  );
  const passedOver = [...probes, ...nodes.filter(hasAlternative)];
  function textOf({ pos, end }: SyntaxNode): string {
    return source.slice(pos, end);
  }
  // As in `grep -oP … || grep -oE …`, and `timeout 5 lint || lint`.
  function hasAlternative(node: SyntaxNode): boolean {
    if (node.type !== 'AndOr' || !node.operators.includes('||')) return false;
    const [first, other] = [node.commands[0], node.commands[node.operators.indexOf('||') + 1]];
    const tools = other ? (textOf(other).match(/(?<=^|\| ?|\$\()[a-z][\w.-]+/g) ?? []) : [];
    return tools.some(
      (tool) =>
        /^(?:python3?|perl|node|g(?:date|stat|timeout|grep|sed))$/.test(tool) ||
        (!/^(?:echo|printf|true|exit)$/.test(tool) &&
          first !== undefined &&
          textOf(first).includes(`${tool} `)),
    );
  }
  return nodes
    .filter((node) => !passedOver.some(({ pos, end }) => node.pos >= pos && node.end <= end))
    .flatMap((node) =>
      lacksOf(node, code).map((lack) => ({ ...lack, text: textOf(node), line: lineAt(source, node.pos) })),
    );
}

function lacksOf(node: SyntaxNode, code: string): Pick<MacLack, 'name' | 'instead'>[] {
  if (node.type === 'TestBinary' && node.operator === '=~') {
    const variable = /^\$\{?(\w+)\}?$/.exec(node.right.text)?.[1];
    const pattern = variable && new RegExp(`\\b${variable}='.*'`).exec(code)?.[0];
    return pattern && /(?<!\\)\\[sSwWb]/.test(pattern) ? [REGEX_ESCAPE] : [];
  }
  if (node.type !== 'Command' || !node.name) return [];
  const words = [node.name, ...node.args];
  const lines = [words, unwrapped(words)].map((each) => each.map(unquoted).join(' '));
  const isLookedFor = (name: string): boolean =>
    new RegExp(`\\b(?:command -v|which|type(?: -\\w)?|hash)\\W{1,3}g?${name}\\b|\\b${name} ?\\(\\)`).test(
      code,
    );
  return Object.entries(LACKS).flatMap(([name, { use, instead, fallback }]) =>
    lines.some((line) => use.test(line)) &&
    !fallback?.test(code) &&
    !fallback?.test(code.replaceAll(/["'], *\[?["']/g, ' ')) &&
    !isLookedFor(name)
      ? { name, instead }
      : [],
  );
}

/** The script, changed to end as under bash 3.2, where `set -u` takes an empty array for an unset variable. */
export function withEmptyArraysUnset(source: string): string {
  const expansions = nodesOf(source).filter((node) => node.type === 'ParameterExpansion');
  const edits = expansions
    .filter(
      ({ prefix, index, operation, parameter }) =>
        !prefix && !operation && /^[@*]$/.test(index?.text ?? '') && parameter !== 'BASH_SOURCE',
    )
    .filter(({ pos, end, text }) => source.slice(pos, end) === text)
    .map(({ end }) => ({ start: end - 1, end, text: '?unbound variable}' }));
  return edited(source, edits);
}
