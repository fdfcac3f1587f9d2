import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import { createGenerator } from 'ts-json-schema-generator';

/** Each file of types, with the schemas that it gives: schema name to type name. */
const WRITTEN_BY_USERS = {
  'src/corpus/formats.ts': {
    expected: 'Expected',
    config: 'Config',
    hook: 'HookSettings',
    case: 'Settings',
    line: 'CaseLine',
  },
  'src/harness/formats.ts': { harness: 'HarnessSpec', scenario: 'Scenario' },
  'src/mock/formats.ts': { mock: 'MockScript' },
};
const WRITTEN_BY_HOOKGOLD = {
  'src/runner/result.ts': { result: 'HookResult', run: 'RunResult' },
  'src/commands/check/result.ts': { check: 'CheckResult' },
  'src/commands/mutate/result.ts': { mutation: 'Mutation' },
  'src/commands/battery/result.ts': { battery: 'BatteryResult' },
  'src/commands/validate/result.ts': { validation: 'Validation' },
};

/** Generates the JSON Schemas from the types, and from those the validators, so that no start pays for compiling them. */
export async function writeSchemas(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const generate = (
    files: Record<string, Record<string, string>>,
    additionalProperties: boolean,
  ): Record<string, object> => {
    const path = `{${Object.keys(files).join()}}`;
    const generator = createGenerator({
      path,
      additionalProperties,
      skipTypeCheck: true,
      topRef: false,
      expose: 'none',
    });
    const types = Object.values(files).flatMap((names) => Object.entries(names));
    return Object.fromEntries(types.map(([name, type]) => [name, generator.createSchema(type)]));
  };
  // A later release may add fields to what it writes.
  const schemas = { ...generate(WRITTEN_BY_USERS, false), ...generate(WRITTEN_BY_HOOKGOLD, true) };
  for (const [name, schema] of Object.entries(schemas)) {
    writeFileSync(join(folder, `${name}.schema.json`), `${JSON.stringify(schema, null, 2)}\n`);
  }
  for (const [file, types] of Object.entries(WRITTEN_BY_USERS)) {
    await writeValidators(join(dirname(file), 'validators.generated.js'), schemas, Object.keys(types));
  }
}

async function writeValidators(
  outfile: string,
  schemas: Record<string, object>,
  names: string[],
): Promise<void> {
  const ajv = new Ajv({
    schemas,
    allErrors: true,
    verbose: true,
    allowUnionTypes: true,
    code: { source: true, esm: true },
  });
  const code = standalone.default(ajv, Object.fromEntries(names.map((name) => [`${name}Validator`, name])));
  const contents = `${code}\nexport const validators = { ${names.map((name) => `${name}: ${name}Validator`).join(', ')} };`;
  // ajv's output calls require() for its helpers, even as a module.
  await build({ stdin: { contents, resolveDir: '.' }, bundle: true, format: 'esm', outfile });
}
