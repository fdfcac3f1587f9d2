// Hooks in the front matter of skills, slash commands and subagents.
import { readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type * as Yaml from 'yaml';
import { fieldsOf, textOf, type Fields } from '../../base/fields.js';
import type { JsonPath } from '../../base/json.js';
import type { Location } from '../../base/user-error.js';
import { yaml } from '../../base/yaml.js';
import { mapCommands } from '../hook-entries.js';
import type { Plugin, Scope } from '../registration.js';
import type { RegistryReader } from '../registry-reader.js';
import { nameIn } from './prefixed-names.js';

const FRONT_MATTER = /^(\uFEFF?\s*---[ \t]*\r?\n)([^]*?)^---/m;
const HAS_HOOKS = /^["']?hooks["']?\s*:/m;
// The first comes before any skill is invoked, and the second belongs to the subagent.
const NOT_FOR_SKILLS = ['Setup', 'SubagentStop'];

interface InPlugin {
  plugin: Plugin;
  skillFolders: string[];
  /** It has a manifest, so its folders are certainly meant as a plugin's. */
  isDeclared: boolean;
}

/** Reads those under `.claude` or a plugin's folder. */
export function readFrontMatter(reader: RegistryReader, folder: string, inPlugin?: InPlugin): void {
  const skills = [join(folder, 'skills'), ...(inPlugin?.skillFolders ?? [])].flatMap((each) =>
    reader.find(each, '{SKILL.md,*/SKILL.md}'),
  );
  const others = (name: string): string[] =>
    inPlugin?.isDeclared === false ? [] : reader.find(join(folder, name), '**/*.md');
  for (const file of new Set(skills))
    readFile(
      reader,
      file,
      { kind: 'skill', name: basename(dirname(join(reader.root, file))) },
      inPlugin?.plugin,
    );
  for (const file of others('commands'))
    readFile(
      reader,
      file,
      {
        kind: 'command',
        name: relative(join(folder, 'commands'), file).slice(0, -'.md'.length).replaceAll('/', ':'),
      },
      inPlugin?.plugin,
    );
  for (const file of others('agents'))
    readFile(reader, file, { kind: 'subagent', name: '' }, inPlugin?.plugin);
}

/** Reads the skills of a repository that is made to be installed in ~/.claude/skills: its root, and the folders in it. */
export function readShippedSkills(reader: RegistryReader): void {
  const files = reader
    .find('.', '{SKILL.md,*/SKILL.md}')
    .filter((file) => !reader.registry.files.includes(file));
  const nameOf = (file: string): string =>
    file === 'SKILL.md' ? (nameIn(reader, file) ?? basename(reader.root)) : dirname(file);
  for (const file of files) {
    const places = files
      .filter((each) => each === file || each === 'SKILL.md')
      .map((each) => [`.claude/skills/${nameOf(each)}`, dirname(each)]);
    readFile(
      reader,
      file,
      { kind: 'skill', name: nameOf(file), installed: Object.fromEntries(places) },
      undefined,
    );
  }
}

function readFile(reader: RegistryReader, file: string, scope: Scope, plugin: Plugin | undefined): void {
  const match = FRONT_MATTER.exec(readFileSync(join(reader.root, file), 'utf8'));
  const [, opening = '', text = ''] = match?.index === 0 ? match : [];
  // A subagent goes by its name, wherever its file is.
  const [, name] = scope.kind === 'subagent' ? (/^name *: *["']?([\w-]+)/m.exec(text) ?? []) : [];
  reader.bounds(name === undefined ? file : `the subagent ${name}`, grantsIn(text, scope), /./);
  if (!HAS_HOOKS.test(text)) return;
  const source = { file, agent: 'claude-code', plugin, scope };
  const drop = (cause: string, line = 1): void =>
    reader.drop(source, { file, line }, `${cause}, so none of its hooks is loaded`);
  reader.registry.files.push(file);
  const { document, lines } = parseLeniently(text);
  const lineAt = (offset = 0): number => lines.linePos(offset).line + opening.split('\n').length - 1;
  const [error] = document.errors;
  if (error) return drop(`its front matter is not valid YAML: ${error.message}`, lineAt(error.pos[0]));
  const { name: title, description, hooks } = fieldsOf(valueOf(document));
  if (scope.kind === 'subagent') scope.name = textOf(title);
  const locate = (path: JsonPath): Location => {
    const node = document.getIn(path, true);
    return { file, line: lineAt(yaml().isNode(node) ? node.range?.[0] : 0) };
  };
  if (hooks === null) return;
  const before = reader.registry.registrations.length;
  reader.add(source, { locate }, { hooks });

  for (const registration of reader.registry.registrations.slice(before)) {
    if (scope.kind === 'subagent' || !NOT_FOR_SKILLS.includes(registration.event)) continue;
    registration.isDropped = true;
    reader.fault(
      source,
      locate(registration.path),
      `${registration.event} does not reach the hooks of a ${scope.kind}, so this hook never runs`,
    );
  }
  if (!/^\uFEFF?---/.test(opening)) drop('its front matter does not start on the first line');
  else if (plugin && scope.kind !== 'skill') drop(`Claude Code reads no hooks in a plugin's ${scope.kind}`);
  else if (scope.kind === 'subagent' && !(textOf(title) && textOf(description)))
    drop('a subagent needs a "name" and a "description"');
}

// A skill approves the tools that it lists, and a subagent has a mode and tools of its own. Most have no hooks, and so are not worth a parser.
function grantsIn(text: string, { kind }: Scope): Fields {
  const listAt = (key: string): string[] | undefined =>
    new RegExp(`^["']?${key}["']? *:(.*(?:\\r?\\n[ \\t-].*)*)`, 'm')
      .exec(text)?.[1]
      ?.match(/[\w*][\w*-]*(?:\(.*?\)(?=["',\]\s]|$))?/gm) ?? undefined;
  if (kind !== 'subagent') return { 'allowed-tools': listAt('allowed-tools') };
  return {
    permissionMode: listAt('permissionMode')?.[0],
    subagent: { enabled: true, tools: listAt('tools') ?? ['*'], disallowedTools: listAt('disallowedTools') },
  };
}

// Where the YAML is invalid, Claude Code quotes the top-level values that hold its special characters, and tries again.
function parseLeniently(text: string): { document: Yaml.Document; lines: Yaml.LineCounter } {
  const parse = (source: string): ReturnType<typeof parseLeniently> => {
    const lines = new (yaml().LineCounter)();
    return {
      lines,
      document: yaml().parseDocument(source, {
        uniqueKeys: false,
        prettyErrors: false,
        merge: true,
        lineCounter: lines,
      }),
    };
  };
  const strict = parse(text);
  if (strict.document.errors.length === 0) return strict;
  const quote = (line: string, key: string, value: string): string =>
    /[{}[\]*&#!|>%@`]|: /.test(value) && !/^(["']).*\1$/.test(value)
      ? `${key}: ${JSON.stringify(value)}`
      : line;
  return parse(text.replaceAll(/^([\w-]+):[ \t]+(.+)$/gm, quote));
}

// An alias may lead nowhere, or to too much.
function valueOf(document: Yaml.Document): unknown {
  try {
    return JSON.parse(JSON.stringify(document.toJS()));
  } catch {
    return { hooks: 'unreadable' };
  }
}

/** The file, with each command hook in its front matter rewritten. */
export function mapFrontMatter(
  file: string,
  rewrite: (entry: Fields & { command: string }) => Fields,
): string {
  return file.replace(FRONT_MATTER, (_, opening: string, text: string) => {
    const fields = fieldsOf(valueOf(parseLeniently(text).document));
    return `${opening}${yaml().stringify({ ...fields, hooks: mapCommands(fields.hooks, rewrite) })}---`;
  });
}

// Few projects need it, and it takes as long to load as a case takes to run.
