import type { Agent } from '../agents/agent.js';
import { AGENTS, DEFAULT_AGENT } from '../agents/lookup.js';
import type { Registry } from '../agents/registration.js';
import { RegistryReader } from '../agents/registry-reader.js';
import { textOf } from '../base/fields.js';

export interface Reading {
  /** A file that is no JSON is read as far as it makes sense, and its hooks count as dropped. */
  isLenient?: boolean;
  /** Gives what the user's own files register. Those come first. */
  readPersonal?: (agent: Agent, project: RegistryReader) => Registry;
}

/**
 * What the repository registers, for every agent. `pluginRoots` are more folders that hold a plugin. A copy is in no git repository, and says itself what `isIgnored`.
 * `guests` also get the hooks that they take over from the default agent. */
export function readRegistry(
  root: string,
  pluginRoots: string[] = [],
  isIgnored?: (file: string) => boolean,
  guests: Agent[] = [],
  { isLenient = false, readPersonal }: Reading = {},
): Registry {
  const readers = AGENTS.map((agent) => {
    const reader = new RegistryReader(
      root,
      readPersonal ? () => false : isIgnored,
      (source, file) => agent.readHooks(source, file),
      isLenient,
    );
    agent.readRegistrations(reader, pluginRoots);
    const { registrations, others, faults } = reader.registry;
    for (const hook of [...registrations, ...others])
      hook.isDropped ||= faults.some(
        ({ kind, source }) => kind === 'unparsed' && source.file === hook.source.file,
      );
    return { agent, reader };
  });
  const theirs = readers.find(({ agent }) => agent === DEFAULT_AGENT)?.reader.registry;
  for (const { agent, reader } of readers)
    if (theirs && guests.includes(agent)) agent.borrow?.(reader, theirs);
  const registries = readers.flatMap(({ agent, reader }) =>
    [readPersonal?.(agent, reader) ?? [], reader.registry].flat(),
  );
  return {
    registrations: registries.flatMap(({ registrations }) => registrations),
    others: registries.flatMap(({ others }) => others),
    faults: registries.flatMap(({ faults }) => faults),
    permissions: registries.flatMap(({ permissions }) => permissions),
    switches: registries.flatMap(({ switches }) => switches),
    bounds: registries.flatMap(({ bounds }) => bounds),
    unjudged: registries.flatMap(({ unjudged }) => unjudged),
    files: registries.flatMap(({ files }) => files),
  };
}

/** The variables that an agent's settings give every hook. */
export function variablesOf(registry: Registry, agent: string): Record<string, string> {
  return Object.fromEntries(
    registry.switches.flatMap(({ variable, value, ...each }) =>
      variable !== undefined && each.agent === agent ? [[variable, textOf(value)]] : [],
    ),
  );
}
