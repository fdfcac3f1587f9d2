import { edited } from '../edits.js';
import { nodesOf } from './command-line.js';

/** The scripts, with blanks in place of each function that nothing in them or in `others` calls. */
export function withoutUncalled(scripts: string[], others: string): string[] {
  const functions = scripts.map((script) => nodesOf(script).filter((node) => node.type === 'Function'));
  const blanked = (idle: Set<unknown>): string[] =>
    scripts.map((script, index) => {
      const own = (functions[index] ?? []).filter((node) => idle.has(node));
      const outermost = own.filter((node) => !own.some(({ pos, end }) => pos < node.pos && end >= node.end));
      return edited(
        script,
        outermost.map(({ pos, end }) => ({
          start: pos,
          end,
          text: `:${script.slice(pos, end).replaceAll(/.+/g, '')}`,
        })),
      );
    });
  const idle = new Set(functions.flat());
  for (let before = Infinity; idle.size < before;) {
    before = idle.size;
    const words = new Set(
      [others, ...blanked(idle)]
        .join('\n')
        .replaceAll(/^\s*#.*/gm, '')
        .match(/[\w:-]+/g),
    );
    for (const node of idle) if (words.has(node.name.value)) idle.delete(node);
  }
  return blanked(idle);
}
