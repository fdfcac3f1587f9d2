import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import { createGenerator } from 'ts-json-schema-generator';

// Schema name to type name.
const WRITTEN_BY_USERS = {
  expected: 'Expected',
  config: 'Config',
  hook: 'HookSettings',
  case: 'Settings',
  line: 'CaseLine',
};
const WRITTEN_BY_HOOKGOLD = { result: 'HookResult', run: 'RunResult' };

/** Generates the JSON Schemas from the types, and from those the validators, so that no start pays for compiling them. */
export async function writeSchemas(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const generate = (
    path: string,
    types: Record<string, string>,
    additionalProperties: boolean,
  ): Record<string, object> => {
    const generator = createGenerator({
      path,
      additionalProperties,
      skipTypeCheck: true,
      topRef: false,
      expose: 'none',
    });
    return Object.fromEntries(
      Object.entries(types).map(([name, type]) => [name, generator.createSchema(type)]),
    );
  };
  const strict = generate('src/corpus/formats.ts', WRITTEN_BY_USERS, false);
  // A later release may add fields to a result.
  const open = generate('src/runner/result.ts', WRITTEN_BY_HOOKGOLD, true);
  for (const [name, schema] of Object.entries({ ...strict, ...open })) {
    writeFileSync(join(folder, `${name}.schema.json`), `${JSON.stringify(schema, null, 2)}\n`);
  }

  const ajv = new Ajv({
    schemas: strict,
    allErrors: true,
    verbose: true,
    allowUnionTypes: true,
    code: { source: true, esm: true },
  });
  const names = Object.keys(strict);
  const code = standalone.default(ajv, Object.fromEntries(names.map((name) => [`${name}Validator`, name])));
  const contents = `${code}\nexport const validators = { ${names.map((name) => `${name}: ${name}Validator`).join(', ')} };`;
  // ajv's output calls require() for its helpers, even as a module.
  await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    outfile: 'src/corpus/validators.generated.js',
  });
}
