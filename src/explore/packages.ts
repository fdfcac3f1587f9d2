// The packages that a hook asked for and that are not installed. Nothing can stand in for one.
import { join } from 'node:path';
import { isFile } from '../base/paths.js';
import type { Explanation } from '../languages/explain.js';
import type { Sighting } from './search.js';
import type { Source } from './source.js';

const IN_PACKAGES = /\/node_modules\/(?:\.bin\/)?((?:@[\w.-]+\/)?\w[\w.-]*)/;
const MANAGERS = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };

/** The first that it lacked, also where it went on without a word, and the command that installs it. */
export function lackedPackage(
  root: string,
  source: Source,
  sightings: Sighting[],
): Required<Explanation> | undefined {
  const lacking = (name: string, install: string): Required<Explanation> => ({
    message: `it needs the package ${name}, which is not installed`,
    hint: `Run \`${install}\`, and then this again.`,
  });
  for (const { trace, seen } of sightings) {
    const namesIn = (paths: string[] = []): string[] =>
      paths.flatMap((path) => IN_PACKAGES.exec(path)?.[1] ?? []);
    const there = namesIn(trace?.found);
    const manager = Object.entries(MANAGERS).find(([lock]) => isFile(join(root, lock)))?.[1] ?? 'npm';
    const asked = [...namesIn(trace?.lacked), ...(seen.accident?.modules ?? [])];
    const name = asked.find((each) => !there.includes(each) && source.holds(each));
    const module = caughtImport(source, seen.reached);
    if (module !== undefined) return lacking(module, `pip install ${module}`);
    if (name !== undefined)
      return lacking(
        name,
        new RegExp(`(?:^|\\n)\\s*(?:import|from) ${name}\\b(?!.*['"])`).test(source.text)
          ? `pip install ${name}`
          : `${manager} install`,
      );
  }
  return undefined;
}

// Python looks for a module in listings that it has read before, so no trace shows that one is missing.
function caughtImport(source: Source, reached: string[]): string | undefined {
  const lines = source.lines();
  const at = lines.findIndex(
    ({ owners }, index) =>
      /^\s*except\b.*(?:Import|ModuleNotFound)Error/.test(lines[index - 1]?.text ?? '') &&
      owners.some((each) => reached.includes(each)),
  );
  const before = at < 0 ? [] : lines.slice(Math.max(0, at - 6), at);
  return before.flatMap(({ text }) => /^\s*(?:import|from) (\w+)/.exec(text)?.[1] ?? []).at(-1);
}
