import { readdirSync } from 'node:fs';

/** A set of files: a folder of the host, or texts by their paths. */
export type Layer = string | Record<string, string>;

/** The paths of all that these layers hold. */
export function pathsInLayers(layers: Layer[] = []): string[] {
  return layers.flatMap((layer) =>
    typeof layer === 'string'
      ? readdirSync(layer, { recursive: true, encoding: 'utf8' })
      : Object.keys(layer),
  );
}
