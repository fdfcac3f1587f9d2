import { AGENTS } from '../agents/lookup.js';
import type { Registry } from '../agents/registration.js';
import { RegistryReader } from '../agents/registry-reader.js';
import { textOf } from '../base/fields.js';

/** What the repository registers, for every agent. `pluginRoots` are more folders that hold a plugin. A copy is in no git repository, and says itself what `isIgnored`. */
export function readRegistry(
  root: string,
  pluginRoots: string[] = [],
  isIgnored?: (file: string) => boolean,
): Registry {
  const registries = AGENTS.map((agent) => {
    const reader = new RegistryReader(root, isIgnored, (source, file) => agent.readHooks(source, file));
    agent.readRegistrations(reader, pluginRoots);
    return reader.registry;
  });
  return {
    registrations: registries.flatMap(({ registrations }) => registrations),
    others: registries.flatMap(({ others }) => others),
    faults: registries.flatMap(({ faults }) => faults),
    permissions: registries.flatMap(({ permissions }) => permissions),
    switches: registries.flatMap(({ switches }) => switches),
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
