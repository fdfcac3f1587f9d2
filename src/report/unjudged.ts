import type { Unjudged } from '../agents/registration.js';
import { printable } from '../base/safe-text.js';
import { colors, wrapped } from './output.js';

/** One block for each reason, with all that it holds for. */
export function unjudgedLines(all: Unjudged[]): string[] {
  const named = ({ file, event, type }: Unjudged): string =>
    event === null ? `${file} (${type})` : `the ${type} hook for ${event} in ${file}`;
  return [...new Set(all.map(({ reason }) => reason))].flatMap((reason) => [
    ...all
      .filter((each) => each.reason === reason)
      .map((each) => `${colors.yellow(colors.bold('NOT JUDGED'))} ${printable(named(each))}`),
    ...wrapped('why', reason),
    '',
  ]);
}

/** The end of a closing line, such as ", 2 not judged". */
export function unjudgedCount(all: Unjudged[]): string {
  return all.length === 0 ? '' : `, ${colors.yellow(`${all.length} not judged`)}`;
}
