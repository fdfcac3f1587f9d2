import type { Language } from '../language.js';

const NO_FILTER = /^jq: (?:error: )?Could not open (?!file )(.+): No such file or directory$/gm;
const NO_DATA =
  /^jq: (?:error: Could not open file|Bad JSON in --\w+ .*: Could not open) (.+): No such file or directory$/gm;

export const jq: Language = {
  extensions: ['.jq'],
  launchers: [{ program: /^(?:go)?jq$/, scriptOption: /^(?:-[a-zA-Z]*f|--from-file)$/ }],
  startErrors: [
    {
      cause: 'embedded-syntax',
      pattern: /^jq: error: .*(?=(?:\n.*){0,12}\njq: \d+ compile error)/gm,
      hidesExitCode: true,
    },
    { cause: 'unopened-script', pattern: NO_FILTER },
    { cause: 'unopened-data', pattern: NO_DATA },
  ],
  missing: ({ stderr }, { isOwnData }) =>
    [
      ...stderr.matchAll(NO_FILTER),
      ...[...stderr.matchAll(NO_DATA)].filter(([said, file = '']) => said.includes(' --') && isOwnData(file)),
    ].map(([, name = '']) => ({ kind: 'name', name })),
  references: (source) =>
    [...source.matchAll(/\b(?:include|import)\s+"([^"]+)"/g)].map(([, name]) => `${name}.jq`),
};
