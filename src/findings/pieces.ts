import type { Location } from '../base/user-error.js';
import type { Language } from '../languages/language.js';
import { withoutUncalled } from '../languages/shell/called.js';
import { shell } from '../languages/shell/language.js';
import { isDependency } from '../project/command-paths.js';
import { filesOf, languageOfFile, sourceOf } from '../project/hook-files.js';
import type { Hook } from '../project/hook.js';

/** A file of a hook's code, or a command that registers it. */
export interface Piece {
  file?: string;
  source: string;
  /** The source without the shell functions that the hook never calls, and with its lines in place. */
  called: string;
  language: Language;
  at: (line: number) => Location;
}

/** A hook's own code, apart from scripts that ask for another shell than the system's. */
export function piecesOf(root: string, hook: Hook): Piece[] {
  const pieces = [
    ...filesOf(root, hook).all.flatMap((file) => {
      const source = isDependency(`/${file}`) ? '' : sourceOf(root, file);
      const language = languageOfFile(root, hook, file, source);
      return language && !/^#!.*(?:zsh|homebrew)/.test(source)
        ? { file, source, language, at: (line: number): Location => ({ file, line }) }
        : [];
    }),
    ...hook.registrations.flatMap(({ command, isForeign, locate }) =>
      isForeign ? [] : { source: command, language: shell, at: locate },
    ),
  ];
  const scripts = pieces.filter(({ language }) => language === shell);
  const others = pieces.filter((piece) => !scripts.includes(piece)).map(({ source }) => source);
  const called = withoutUncalled(
    scripts.map(({ source }) => source),
    others.join('\n'),
  );
  return pieces.map((piece) => ({ ...piece, called: called[scripts.indexOf(piece)] ?? piece.source }));
}
