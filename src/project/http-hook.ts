import { join } from 'node:path';
import { agentNamed } from '../agents/lookup.js';
import type { Declared, Registration, Registry } from '../agents/registration.js';
import { fieldsOf, lookUp, textOf, tryJson } from '../base/fields.js';
import { isFile } from '../base/paths.js';
import { didYouMean } from '../base/spelling.js';
import { UserError } from '../base/user-error.js';
import type { HookSettings } from '../corpus/formats.js';
import { GOLDEN } from '../corpus/layout.js';
import { sourceOf } from './hook-files.js';
import { linkHook, type Hook } from './hook.js';
import { variablesOf } from './registry.js';

// The agent does not start the server, so how it is started and what it finds there say nothing of the hook.
const OF_COMMANDS = [
  'unquoted-path',
  'lost-after-cd',
  'lost-when-installed',
  'needs-command',
  'stdio-is-socket',
  'state-race',
  'variable-never-set',
];

// `npm start` needs package.json, and the file that the script there names.
function startedByPackage(root: string, serve: string): string[] {
  const [, name] = /^(?:npm|pnpm|yarn|bun) (?:run )?(?:-\S+ )*([\w:-]+)/.exec(serve) ?? [];
  if (name === undefined || !isFile(join(root, 'package.json'))) return [];
  const script = lookUp(fieldsOf(fieldsOf(tryJson(sourceOf(root, 'package.json'))).scripts), name);
  const files = textOf(script)
    .split(' ')
    .filter((word) => /^\.?\/?\w[\w./-]*$/.test(word) && isFile(join(root, word)));
  return script === undefined ? [] : ['package.json', ...files.map((file) => join(file))];
}

/** The hook whose hook.json has a `url`. Each http registration of that URL becomes one whose command starts the server. */
export function linkHttpHook(
  root: string,
  bare: Parameters<typeof linkHook>[1],
  { url, serve = '' }: HookSettings,
  registry: Registry,
): Hook {
  const all = registry.others.filter(
    ({ fields, source }) => fields.type === 'http' && agentNamed(source.agent).http,
  );
  const registrations = all
    .filter(({ fields }) => fields.url === url && URL.canParse(url ?? ''))
    .map((declared: Declared): Registration => ({
      ...declared,
      served: declared,
      command: serve,
      async: false,
      blocksOnFailure: declared.fields.onFailure === 'block',
      env: variablesOf(registry, declared.source.agent),
    }));
  const { settings } = bare;
  const hook = linkHook(root, { ...bare, command: serve, handlers: [] }, []);
  const unregistered = new UserError(`no http hook is registered with the URL ${url}`, {
    location: { file: `${GOLDEN}/${bare.name}/hook.json` },
    hint:
      bare.unread ??
      didYouMean(
        url ?? '',
        all.map(({ fields }) => textOf(fields.url)),
      ),
  });
  return {
    ...hook,
    registrations,
    settings: {
      ...settings,
      include: [...(settings.include ?? []), ...startedByPackage(root, serve)],
      ignore_findings: [...(settings.ignore_findings ?? []), ...OF_COMMANDS],
    },
    broken: bare.broken ?? (registrations.length === 0 ? unregistered : undefined),
  };
}
