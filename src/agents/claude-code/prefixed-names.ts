// The names that Claude Code gives to what a plugin brings.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fieldsOf } from '../../base/fields.js';
import type { Plugin } from '../registration.js';
import type { RegistryReader } from '../registry-reader.js';

export function prefixedNames(
  reader: RegistryReader,
  { root, name }: Plugin,
  manifest: unknown,
): Plugin['prefixed'] {
  const file = fieldsOf(reader.peek(join(root, '.mcp.json'))?.value);
  const servers = Object.keys({
    ...fieldsOf(file.mcpServers ?? file),
    ...fieldsOf(fieldsOf(manifest).mcpServers),
  });
  const subagents = reader
    .find(join(root, 'agents'), '*.md')
    .map((path) => nameIn(reader, path) ?? basename(path, '.md'));
  return [
    ...servers.map((server) => ({
      field: 'tool_name',
      bare: `mcp__${server}__`,
      full: `mcp__plugin_${name}_${server}__`,
    })),
    ...subagents.map((bare) => ({ field: 'agent_type', bare, full: `${name}:${bare}` })),
  ];
}

/** The `name` in a Markdown file's front matter. */
export function nameIn({ root }: RegistryReader, file: string): string | undefined {
  return /^name: *["']?([\w-]+)/m.exec(readFileSync(join(root, file), 'utf8'))?.[1];
}
