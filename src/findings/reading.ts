// How to read a shell command soundly, in the language of a hook.
import { javascript } from '../languages/javascript/language.js';
import { perl } from '../languages/perl/language.js';
import { python } from '../languages/python/language.js';
import { ruby } from '../languages/ruby/language.js';
import { filesOf, languageOfFile, sourceOf } from '../project/hook-files.js';
import type { Hook } from '../project/hook.js';
import { textOfHook } from '../project/users.js';

const SPLITTERS = new Map([
  [python, '`shlex.shlex(text, posix=True, punctuation_chars=True)`'],
  [javascript, 'a shell parser, such as the package `unbash` or `shell-quote`'],
  [ruby, '`Shellwords.split`'],
  [perl, '`Text::ParseWords`'],
]);
const IN_SHELL = "Python's `shlex` or `shfmt --to-json`";

const RECIPE = '"A guard that reads commands" in docs/recipes.md';

export function howToRead(root: string, hook: Hook): string {
  if (/shlex|shell-quote|unbash|Shellwords|ParseWords|shfmt/.test(textOfHook(root, hook)))
    return `It splits the line already, so see which words it gets for these examples. ${RECIPE} knows comments, wrappers, here-documents and substitutions.`;
  const { script = filesOf(root, hook).all[0] } = hook;
  const language =
    script === undefined ? undefined : languageOfFile(root, hook, script, sourceOf(root, script));
  const splitter = (language && SPLITTERS.get(language)) ?? IN_SHELL;
  return `Split the line into commands and words with ${splitter}. Judge each command by its own program and operands, as ${RECIPE} does.`;
}
