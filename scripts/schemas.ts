import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import {
  createFormatter,
  createParser,
  createProgram,
  DEFAULT_CONFIG,
  EnumType,
  SchemaGenerator,
  ts,
} from 'ts-json-schema-generator';
import { AGENT_NAMES } from '../src/agents/lookup.js';
import { fieldsOf, lookUp, type Fields } from '../src/base/fields.js';
import { INPUT_KEYS } from '../src/corpus/table.js';

/** Each file of types, with the schemas that it gives: schema name to type name. */
const WRITTEN_BY_USERS = {
  'src/corpus/formats.ts': {
    expected: 'ExpectedFile',
    config: 'Config',
    hook: 'HookSettings',
    case: 'CaseSettings',
    row: 'Row',
    line: 'CaseLine',
    conversation: 'Conversation',
  },
  'src/harness/formats.ts': { harness: 'HarnessSpec', scenario: 'Scenario' },
  'src/mock/formats.ts': { mock: 'MockScript' },
};
const WRITTEN_BY_HOOKGOLD = {
  'src/cases/result.ts': { result: 'HookResult', run: 'RunResult' },
  'src/commands/check/result.ts': { check: 'CheckResult' },
  'src/commands/confirm/result.ts': { confirm: 'ConfirmResult' },
  'src/commands/mutate/result.ts': { mutation: 'Mutation' },
  'src/commands/battery/result.ts': { battery: 'BatteryResult' },
  'src/commands/validate/result.ts': { validation: 'Validation' },
  'src/commands/explain/result.ts': { explanation: 'Explained' },
  'src/commands/inspect/result.ts': { inspection: 'Inspected' },
  'src/commands/replay/result.ts': { replay: 'Replayed' },
};

/** Generates the JSON Schemas from the types, and from those the validators, so that no start pays for compiling them. */
export async function writeSchemas(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const generate = (
    files: Record<string, Record<string, string>>,
    additionalProperties: boolean,
  ): Record<string, object> => {
    const path = `{${Object.keys(files).join()}}`;
    const generator = generatorFor({
      path,
      additionalProperties,
      skipTypeCheck: true,
      topRef: false,
      expose: 'none',
      extraTags: ['listed', 'anyOf'],
    });
    const types = Object.values(files).flatMap((names) => Object.entries(names));
    return Object.fromEntries(types.map(([name, type]) => [name, withLists(generator.createSchema(type))]));
  };
  // A later release may add fields to what it writes.
  const schemas = { ...generate(WRITTEN_BY_USERS, false), ...generate(WRITTEN_BY_HOOKGOLD, true) };
  const { row, ...published } = schemas;
  for (const [name, schema] of Object.entries({ ...published, cases: tableSchema(fieldsOf(row)) })) {
    writeFileSync(join(folder, `${name}.schema.json`), `${JSON.stringify(schema, null, 2)}\n`);
  }
  for (const [file, types] of Object.entries(WRITTEN_BY_USERS)) {
    await writeValidators(join(dirname(file), 'validators.generated.js'), schemas, Object.keys(types));
  }
}

// A row is validated once its list is spread. An editor sees the table as it is written.
function tableSchema({ $schema, properties, ...row }: Fields): object {
  const listable = Object.entries(fieldsOf(properties)).map(([key, schema]) => {
    const { description, ...one } = fieldsOf(schema);
    return [
      key,
      INPUT_KEYS.includes(key)
        ? { description, anyOf: [one, { type: 'array', items: one, minItems: 1 }] }
        : schema,
    ];
  });
  const description = 'One case, or one for each item of its list of inputs.';
  return { $schema, type: 'array', items: { ...row, description, properties: Object.fromEntries(listable) } };
}

function generatorFor(options: Partial<typeof DEFAULT_CONFIG> & { path: string }): SchemaGenerator {
  const config = { ...DEFAULT_CONFIG, ...options };
  const program = createProgram(config);
  // It cannot read `keyof typeof` a module, which is how AgentName comes from the list of agents.
  const parser = createParser(program, config, (parsers) =>
    parsers.addNodeParser({
      supportsNode: (node) => ts.isTypeAliasDeclaration(node) && node.name.text === 'AgentName',
      createType: () => new EnumType('AgentName', AGENT_NAMES),
    }),
  );
  return new SchemaGenerator(program, parser, createFormatter(config), config);
}

// A string that is tagged `@listed agents` must be one of them. The types cannot say so, since those lists lie above them.
function withLists(schema: object): object {
  // The rules cannot be loaded before the validators are written. Each is in a file named for its id.
  const findings = readdirSync('src/findings/rules')
    .map((file) => basename(file, '.ts'))
    .toSorted();
  const lists = { agents: AGENT_NAMES, findings };
  return JSON.parse(JSON.stringify(schema), (_, value: unknown) => {
    const { listed, ...rest } = fieldsOf(value);
    if (listed === undefined) return value;
    const names = { enum: lookUp(lists, listed) };
    // A finding may be narrowed to one of its variations.
    const narrowed = { pattern: `^(${findings.join('|')}):[a-z0-9-]+$` };
    return listed === 'findings' ? { ...rest, if: narrowed, else: names } : { ...rest, ...names };
  });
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
