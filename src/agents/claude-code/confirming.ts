// Claude Code starts each hook through CLAUDE_CODE_SHELL_PREFIX and each command through CLAUDE_CODE_SHELL, so no registration
// needs editing. Only a hook with "args" goes round the prefix.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { applyEdits, getNodeValue, parseTree, type Edit, type Node } from 'jsonc-parser';
import { only, tryJson, fieldsOf, stringsIn, textOf, type Fields } from '../../base/fields.js';
import { shellQuoted } from '../../base/quoting.js';
import { TEXTS } from '../../base/shape.js';
import { PLACES } from '../../sandbox/spec.js';
import { MODEL_SOCKET } from '../cli.js';
import {
  filterScript,
  type AskCli,
  type Confirming,
  type Listing,
  type SessionRequest,
  type SessionSetUp,
} from '../confirming.js';
import { SCRIPTED_MODEL } from './cli.js';
import { dropsSettings } from './entries.js';
import { mapFrontMatter } from './front-matter.js';
import { controlAnswers, listingCommand } from './listing.js';
import { plan } from './plans.js';
import { LOCAL_SETTINGS } from './registrations.js';

const OTHER_PROVIDERS = ['BEDROCK', 'VERTEX', 'FOUNDRY'].map((name) => [`CLAUDE_CODE_USE_${name}`, '0']);

export const confirming: Confirming = {
  plan,
  setUp,
  rewritten,
  withoutSecrets,
  list,
  decidedBy(events, callId) {
    const meta = events
      .flatMap(({ tool_result_meta }) => tool_result_meta ?? [])
      .map(fieldsOf)
      .find(({ id }) => id === callId);
    const { source } = fieldsOf(meta?.permission_decision);
    if (source === undefined) return undefined;
    return source === 'hook' ? 'hook' : meta?.refused_by === 'rule' ? 'rule' : 'other';
  },
  ownEnvironment: /^(?:ANTHROPIC_(?:API_KEY|BASE_URL|UNIX_SOCKET)|CLAUDE_CODE_SHELL(?:_PREFIX)?)$/,
};

function setUp({ plugins, registrations, witnessed, programs, actual }: SessionRequest): SessionSetUp {
  const listed = plugins.flatMap(({ name, marketplace }) => (marketplace ? { name, marketplace } : []));
  const folder = (root: string): string => actual(join(PLACES.repo, root));
  // In the user's settings, as after an install, so that the project's can still switch one off.
  const user = {
    extraKnownMarketplaces: Object.fromEntries(
      listed.map(({ marketplace: { name, root } }) => [
        name,
        { source: { source: 'directory', path: folder(root) } },
      ]),
    ),
    enabledPlugins: Object.fromEntries(
      listed.map(({ name, marketplace }) => [`${name}@${marketplace.name}`, true]),
    ),
  };
  const env = { CLAUDE_CODE_SHELL: `${programs}/bash`, CLAUDE_CODE_SHELL_PREFIX: `${programs}/filter` };
  // These outrank whatever the project and the case set.
  const flags = {
    env: {
      ...env,
      ...SCRIPTED_MODEL,
      ANTHROPIC_UNIX_SOCKET: actual(MODEL_SOCKET),
      ...Object.fromEntries(OTHER_PROVIDERS),
    },
    sandbox: { enabled: false },
    allowedHttpHookUrls: registrations.flatMap(({ served }) => textOf(served?.fields.url) || []),
    hooks: Object.fromEntries(
      witnessed.map((event) => [
        event,
        [{ hooks: [{ type: 'command', command: `${programs}/witness`, args: [event] }] }],
      ]),
    ),
  };
  const lines = registrations.flatMap(({ command, args, served }) =>
    (args ?? served) ? [] : shellQuoted(command),
  );
  const direct = registrations.flatMap(({ command, args }) => (args ? idOf(command, args) : []));
  return {
    home: { '.claude/settings.json': JSON.stringify(user) },
    programs: {
      'settings.json': JSON.stringify(flags),
      bash: `#!/bin/sh\n. ${shellQuoted(`${programs}/output`)}\n`,
      filter: `#!/bin/sh\n${filterScript(lines, programs, '/bin/sh -c "$1"')}`,
      direct: `#!/bin/sh\n${filterScript(direct, programs, '--skip "$@"')}`,
    },
    before: [],
    args: [
      '--settings',
      `${programs}/settings.json`,
      ...plugins.flatMap(({ root, marketplace }) => (marketplace ? [] : ['--plugin-dir', folder(root)])),
    ],
    env,
  };
}

/** Keeps of a user's own settings only what can switch a hook off, or refuse a call. */
export function withoutSecrets(text: string): string {
  const settings = fieldsOf(tryJson(text.replace(/^\uFEFF/, '')));
  if (dropsSettings({ file: LOCAL_SETTINGS, agent: 'claude-code' }, settings)) return '{}';
  const switches = Object.entries(fieldsOf(settings.env)).filter(([, value]) =>
    /^(?:\d|true|false|yes|no|on|off|)$/i.test(String(value)),
  );
  return JSON.stringify({
    ...only(settings, ['disableAllHooks', 'enabledPlugins']),
    env: Object.fromEntries(switches),
    permissions: only(fieldsOf(settings.permissions), ['deny', 'ask']),
  });
}

function idOf(command: string, args: unknown[]): string {
  return createHash('sha256')
    .update(JSON.stringify([command, args]))
    .digest('hex')
    .slice(0, 16);
}

function rewritten(file: string, text: string, programs: string): string | undefined {
  const isDirect = ({ command, args }: Fields): boolean => typeof command === 'string' && TEXTS.fits(args);
  const wrapped = (entry: Fields): Fields => {
    const [command, args] = [textOf(entry.command), stringsIn(entry.args)];
    return isDirect(entry)
      ? { ...entry, command: `${programs}/direct`, args: [idOf(command, args), command, ...args] }
      : entry;
  };
  if (!text.includes('args')) return undefined;
  if (file.endsWith('.md')) return mapFrontMatter(text, wrapped);
  // Only those entries change, so that whatever else is wrong with the file stays wrong.
  const edits = (node: Node | undefined): Edit[] => {
    const value = fieldsOf(node?.type === 'object' && getNodeValue(node));
    if (!node || value.type !== 'command' || !isDirect(value)) return (node?.children ?? []).flatMap(edits);
    return [{ offset: node.offset, length: node.length, content: JSON.stringify(wrapped(value)) }];
  };
  return applyEdits(text, edits(parseTree(text.replace(/^\uFEFF/, ' '))));
}

async function list(ask: AskCli, own: string[]): Promise<Listing | undefined> {
  const { args, input } = listingCommand(own[0] === '--settings' ? own.slice(2) : own);
  const [, settings, listing] = controlAnswers(await ask(args, input));
  if (!Array.isArray(listing?.hooks)) return undefined;
  const hooks = listing.hooks.map(fieldsOf);
  const sources = [settings?.sources]
    .flat()
    .map(fieldsOf)
    .filter(({ source }) => source !== 'flagSettings');
  const isOff =
    sources
      .map((each) => fieldsOf(each.settings).disableAllHooks)
      .findLast((value) => value !== undefined) === true;
  return {
    has: ({ source, event, command, args: words = [] }) =>
      source.scope
        ? undefined
        : !isOff &&
          hooks.some(
            (hook) =>
              hook.event === event &&
              hook.commandText === [command, ...words].join(' ') &&
              (hook.source === 'pluginHook') === (source.plugin !== undefined),
          ),
    errors: [settings?.errors ?? []]
      .flat()
      .map(fieldsOf)
      .map(({ file, path, message }) => ({
        file: textOf(file),
        cause: [path, message].map(textOf).filter(Boolean).join(': '),
      })),
  };
}
