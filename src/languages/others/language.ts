import type { Language } from '../language.js';

/** Languages of which hookgold knows only how a script is started. */
export const others: Language = {
  extensions: ['.php', '.go', '.lua', '.zsh'],
  launchers: [
    { program: /^zsh$/, valued: /^[-+]o$/, inline: /^-[a-z]*c$/ },
    { program: /^php$/, valued: /^-[cd]$/, inline: /^-r$/ },
    { program: /^go$/, subcommands: /^run$/, startsPrograms: true },
  ],
  startErrors: [{ cause: 'unopened-script', pattern: /^(?:\S*\/)?zsh: can't open input file: (.+)$/gm }],
};
