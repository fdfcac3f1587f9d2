// The programs that a hook starts, and the parts of the project's files that say what those then do.
import { readdirSync } from 'node:fs';
import { basename, normalize } from 'node:path';
import { fieldsOf, textsOf, tryJson } from '../base/fields.js';
import { escapeRegex } from '../base/regex.js';
import { tryLoadCase } from '../corpus/load-case.js';
import { canRead, filesOf, sourceOf } from './hook-files.js';
import type { Hook } from './hook.js';
import { commandsOf, textOfHook } from './users.js';

/** A part of a file that decides what a program does for a hook. */
export interface Behind {
  file: string;
  /** The part, in a form that ignores comments and layout where it can. */
  text: string;
  /** The programs by which the hook gets there. */
  via: string[];
}

const QUOTED = /'[^']*'|"(?:\\.|[^"\\$]|\$(?!\())*"|\[\[.*?\]\]/g;
const COMMAND =
  /(?<=^\s*[@+-]?|[;&|({`!] *|\b(?:if|then|do|else|exec|time|command|npx|bunx|run|xargs|env|timeout \S+|-m) +(?:-\S+ +)*)(?:\w+=[^\s(]* +)*(?:[^\s(]*\/)?([a-z][\w.-]*)(?=[ ;)]|$)/gm;
const OF_THE_SHELL =
  /^(?:if|then|else|elif|fi|for|while|do|done|case|esac|test|set|local|export|read|echo|exit|return|time|command|env)$/;
const SPAWNED =
  /(?:(?:spawn|exec(?:File)?)(?:Sync)?|subprocess\.\w+|system|execa\w*)\(\s*\[?\s*f?["'`]([^"'`]+)/g;
const SCRIPT =
  /(?:\b(?:(?:ba|z)?sh|node|python[\d.]*|tsx|source|include) +|(?<![\w.])(?=\.\/)|(?:--config|-c|-f|-p)[ =])([\w./-]+)/g;
const RECIPES: Record<string, string[]> = {
  make: ['GNUmakefile', 'makefile', 'Makefile'],
  just: ['justfile', 'Justfile', '.justfile'],
};
const PACKAGE_RUNNERS = ['npm', 'pnpm', 'yarn', 'bun'];
const SHARED_CONFIGS = ['pyproject.toml', 'setup.cfg', 'tox.ini'];
// Their files are about the repository, and not about a check.
const NO_CHECKER = /^(?:git|docker|node|python[\d.]*)$/;

function commandsIn(shell: string): string[] {
  // A program's path may stand in quotes.
  const bare = shell.replaceAll(/"([^\s"]*\/[\w.-]+)"/g, '$1').replaceAll(QUOTED, '""');
  return [...bare.matchAll(COMMAND)].flatMap(([, name = '']) => (OF_THE_SHELL.test(name) ? [] : name));
}

/** The names that stand where a hook's code starts a program, and those that its cases stub. */
export function programsOf(root: string, hook: Hook): string[] {
  const ofFiles = filesOf(root, hook).all.flatMap((file) => {
    const source = sourceOf(root, file);
    const spawned = [...source.matchAll(SPAWNED)].map(([, line]) => line).join('\n');
    const isShell = /\.(?:ba|z)?sh$/.test(file) || /^#!.*sh\b/.test(source);
    const [, interpreter = ''] = /^#!\s*\S*\/(?:env +(?:-\S+ +)*)?([\w.]+)/.exec(source) ?? [];
    return [interpreter, ...commandsIn(isShell ? source.replaceAll(/^\s*#.*/gm, '') : spawned)];
  });
  const stubbed = hook.cases.flatMap((entry) => [...(tryLoadCase(root, entry)?.stubs?.keys() ?? [])]);
  return [...new Set([...commandsIn(commandsOf(hook).join('\n')), ...ofFiles, ...stubbed])].filter(Boolean);
}

/** Follows each program into recipes, package scripts, the scripts that those name, and the tools' own settings. */
export function behindOf(
  root: string,
  hook: Hook,
  { programs, code } = { programs: programsOf(root, hook), code: textOfHook(root, hook) },
): Behind[] {
  const names = readdirSync(root);
  const read = (file: string): string | undefined =>
    canRead(root, hook, file)
      ? sourceOf(root, file)
          .replace(/^\uFEFF/, '')
          .replaceAll('\r\n', '\n')
      : undefined;
  const manifest = fieldsOf(tryJson(read('package.json') ?? ''));
  const found: Behind[] = [];
  const queue = programs.map((program) => ({ program, caller: code, via: [program] }));
  const add = (file: string, text: string, via: string[], runs = false): void => {
    if (found.some((each) => each.file === file && each.text === text)) return;
    found.push({ file, text, via });
    if (!runs) return;
    for (const program of new Set(commandsIn(text.replaceAll('$(MAKE)', 'make'))))
      queue.push({ program, caller: text.replaceAll('$(MAKE)', 'make'), via: [...via, program] });
    for (const [, path = ''] of text.matchAll(SCRIPT)) {
      const source = read(normalize(path));
      if (source !== undefined)
        add(normalize(path), meaningOf(source), via, /\.(?:sh|bash|mk)$|\/[\w-]+$/.test(path));
    }
  };
  // The queue grows as one program starts another.
  for (const { program, caller, via } of queue) {
    const lines = caller.split('\n').filter((line) => wordsIn(line).includes(program));
    const asked = (known: string[]): string[] =>
      [wordsIn(lines.join(' ')), wordsIn(caller)]
        .map((words) => known.filter((name) => words.includes(name)))
        .find(({ length }) => length > 0) ?? [];
    const recipes = Object.hasOwn(RECIPES, program)
      ? RECIPES[program]?.find((name) => names.includes(name))
      : undefined;
    if (recipes)
      add(recipes, recipesFor(read(recipes) ?? '', asked, program === 'make' ? names : []), via, true);
    if (PACKAGE_RUNNERS.includes(program)) {
      const scripts = textsOf(manifest.scripts);
      const run = asked(Object.keys(scripts)).flatMap((name) => [`pre${name}`, name, `post${name}`]);
      add('package.json', run.flatMap((name) => scripts[name] ?? []).join('\n'), via, true);
    }
    if (NO_CHECKER.test(program) || program.length < 3) continue;
    const own = escapeRegex(program === 'tsc' ? 'ts' : program);
    const isConfig = new RegExp(
      `^\\.?${own}(?:rc|(?<!npm)ignore|[.-]?config|(?=\\.(?:toml|ini|cfg|ya?ml|jsonc?)$))(?:\\.[\\w.]+)?$|^\\.${own}$`,
    );
    for (const file of names.filter((name) => isConfig.test(name)))
      add(file, meaningOf(read(file) ?? ''), via);
    for (const file of SHARED_CONFIGS.filter((name) => names.includes(name))) {
      const sections = meaningOf(read(file) ?? '').split(/^(?=\[)/m);
      const text = sections
        .filter((each) => new RegExp(`^\\[+(?:tool[.:])?${own}\\b`).test(each))
        .join('')
        .trim();
      if (text !== '') add(file, text, via);
    }
    for (const key of [program, `${program}Config`, `${program}Ignore`])
      if (Object.hasOwn(manifest, key)) add('package.json', JSON.stringify(manifest[key]), via);
  }
  return found;
}

function wordsIn(text: string): string[] {
  return (text.match(/[\w:./-]+/g) ?? []).flatMap((word) => [word, basename(word)]);
}

function meaningOf(source: string): string {
  const json = tryJson(source);
  return json === undefined
    ? source.replaceAll(/^\s*(?:#(?!!)|\/\/).*\n?|^\s*\n|[ \t]+$/gm, '').trim()
    : JSON.stringify(json);
}

/** The rules for the targets that are `asked` for, with what they depend on, their variables, and all that holds for any target. */
function recipesFor(source: string, asked: (targets: string[]) => string[], files: string[]): string {
  const blocks = meaningOf(source.replaceAll('\\\n', ' ').replaceAll(/ +##.*/g, ''))
    .split(/\n(?=\S)/)
    .filter((block) => !block.startsWith('.PHONY'))
    .map((text) => {
      const [, variable] = /^([A-Za-z_]\w*) *[:?+!]*=/.exec(text) ?? [];
      const [, targets = ''] = variable ? [] : (/^@?([\w/-][\w./ -]*):(?!=)/.exec(text) ?? []);
      const isGeneral = variable === undefined ? targets === '' : /^(?:MAKE|SHELL|PATH$)/.test(variable);
      return { text, isTarget: targets !== '', isGeneral, names: variable ? [variable] : targets.split(' ') };
    });
  const targets = blocks.flatMap(({ isTarget, names }) => (isTarget ? names : []));
  const [first = []] = [asked(targets), targets.slice(0, 1)].filter(({ length }) => length > 0);
  const used = new Set(
    blocks.filter(({ isGeneral, names }) => isGeneral || names.some((name) => first.includes(name))),
  );
  // The set grows as one block names another: a target as a prerequisite, and a variable anywhere.
  for (const { text } of used) {
    const [needed, all] = [wordsIn(text.split('\n')[0]?.replace(':', ' ') ?? ''), wordsIn(text)];
    for (const block of blocks)
      if (block.names.some((name) => (block.isTarget ? needed : all).includes(name))) used.add(block);
  }
  // make takes a target for done if a file has its name, unless it is phony.
  const phony = wordsIn(
    source
      .replaceAll('\\\n', ' ')
      .match(/^\.PHONY.*/gm)
      ?.join(' ') ?? '',
  );
  const done = [...used].flatMap(({ isTarget, names }) =>
    isTarget ? names.filter((name) => files.includes(name) && !phony.includes(name)) : [],
  );
  return [...[...used].map(({ text }) => text), ...done.map((name) => `# ${name} is a file`)].join('\n');
}
