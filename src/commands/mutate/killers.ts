import { tryRegex } from '../../base/regex.js';
import type { GreenCase } from './baseline.js';
import type { Mutant } from './mutants.js';

// Which cases could catch a mutant, and which are likeliest to.

export function reaching(cases: GreenCase[], { code, statements }: Mutant): GreenCase[] {
  return cases.filter(
    ({ reached }) =>
      !reached || statements.length === 0 || statements.some((index) => reached.get(code)?.has(index)),
  );
}

export function likeliestFirst(cases: GreenCase[], mutant: Mutant): GreenCase[] {
  const { code, target, line, end, before } = mutant;
  const share = (fits: (each: GreenCase) => boolean): ((each: GreenCase) => number) => {
    const fitting = new Set(cases.filter(fits));
    return (each) => (fitting.has(each) ? 1 / fitting.size : 0);
  };
  // The rarer a sign is among the cases, the more it says.
  const words = (text: string): ((each: GreenCase) => number)[] =>
    [...new Set(text.toLowerCase().match(/[a-z\d][\w-]+|[\\'`<{+]/g))].flatMap((word) => [
      share((each) => each.text.includes(word)),
      share((each) => ` ${each.text} `.includes(` ${word} `)),
    ]);
  const [ofTarget, ofLine] = [words(target), words(before)];
  const asRegex = tryRegex(
    target
      .replace(/^\||\|$/, '')
      .replaceAll(/\$\{?\w+\}?/g, '.*')
      .replaceAll('[:space:]', '\\s')
      .slice(0, 200),
    'im',
  );
  const matches = share(
    ({ text }) => mutant.name.includes(':drop-') && text.length < 300 && asRegex?.(text) === true,
  );
  // What comes right after a condition runs only where that holds.
  const following = (code.parsed?.tree.statements ?? [])
    .flatMap(({ start }, index) => (start >= end && (code.lines[index] ?? 0) <= line + 1 ? index : []))
    .slice(0, 3)
    .map((index) => share(({ reached }) => reached?.get(code)?.has(index) === true));
  const sum = (signs: ((each: GreenCase) => number)[], each: GreenCase): number =>
    signs.reduce((total, sign) => total + sign(each), 0);
  // With `||` for `&&`, a guard mostly stops more than it should.
  const widens = target === '&&' || target === 'and';
  const promise = (each: GreenCase): number => {
    const onLine = each.catches.filter((other) => other.code === code && other.line === line).length;
    return (
      (1 + 10 * sum(following, each)) *
        (20 * (sum(ofTarget, each) + matches(each)) + sum(ofLine, each) / 4 + 0.1) *
        (each.acts === widens ? 1 : 2) +
      (onLine > 0 ? 0.1 : 0) +
      each.catches.length / 1000
    );
  };
  // Each case that fails to catch it speaks against the others that take the same way through the file.
  const tried = new Map<string, number>();
  return cases
    .map((each) => ({ each, rank: promise(each) }))
    .toSorted((a, b) => b.rank - a.rank)
    .map(({ each, rank }) => {
      const ways = [`${each.acts}`, `${each.acts} ${each.reached?.get(code)?.size}`];
      const alike = ways.reduce((total, way) => total + (tried.get(way) ?? 0), 0);
      for (const way of ways) tried.set(way, (tried.get(way) ?? 0) + 1);
      return { each, rank: rank / (1 + alike) };
    })
    .toSorted((a, b) => b.rank - a.rank)
    .map(({ each }) => each);
}
