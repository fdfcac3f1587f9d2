import type { ErrorObject, ValidateFunction } from 'ajv';
import { isFields } from '../base/fields.js';
import type { JsonDocument } from '../base/json.js';
import { didYouMeanKey } from '../base/spelling.js';
import { UserError } from '../base/user-error.js';
import type { ExpectedFile, Formats } from './formats.js';
import { validators } from './validators.generated.js';

export const EXPECTED_KEYS = Object.keys({
  $schema: 0,
  description: 0,
  exit_code: 0,
  decision: 0,
  model_sees: 0,
  stdout_pattern: 0,
  stdout_not_pattern: 0,
  stderr_pattern: 0,
  stderr_not_pattern: 0,
  stdout_json: 0,
  expect_file: 0,
  files: 0,
  writes_only: 0,
} satisfies Record<keyof ExpectedFile, 0>);

/** The document's value as the named format, or a user error at the first thing that does not fit. */
export function validate<Name extends keyof Formats>(format: Name, document: JsonDocument): Formats[Name] {
  return validateWith(validators[format], document);
}

export function validateWith<Value>(isValid: ValidateFunction<Value>, document: JsonDocument): Value {
  const { value } = document;
  if (isValid(value)) return value;
  const errors = isValid.errors ?? [];
  // A misspelt required key is both missing and unknown, and the second says more.
  const [first] = errors;
  const error =
    errors.find(({ keyword }) => keyword === 'additionalProperties') ??
    // Of a value that may be a list, the item at fault says more than the whole.
    errors.find(
      ({ instancePath, schemaPath }) =>
        instancePath.startsWith(`${first?.instancePath}/`) && schemaPath.includes('/anyOf/1/items'),
    ) ??
    first;
  if (!error) throw new Error('a validator gave no reason');
  throw describe(error, document);
}

function describe(
  { keyword, instancePath, params, parentSchema, message, data }: ErrorObject,
  document: JsonDocument,
): UserError {
  const keys = instancePath
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  const path = keys.map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  if (keyword === 'additionalProperties') {
    const key = String(params.additionalProperty);
    const known = isFields(parentSchema?.properties) ? Object.keys(parentSchema.properties) : [];
    return new UserError(
      `unknown key ${JSON.stringify(key)}. ${didYouMeanKey(key === 'expect' ? 'decision' : key, known) ?? `The keys are: ${known.join(', ')}.`}`,
      {
        location: document.locate([...path, key]),
      },
    );
  }
  const location = document.locate(path);
  if (keyword === 'required')
    return new UserError(
      `the key "${params.missingProperty}" is required${params.missingProperty === 'exit_code' ? ' where no "decision" is stated' : ''}`,
      { location },
    );
  let wanted = message;
  if (keyword === 'enum')
    wanted = `must be one of ${[params.allowedValues].flat().filter(Boolean).join(', ')}`;
  if (keyword === 'type')
    wanted = `must be ${[params.type].flat().map(String).map(withArticle).join(' or ')}`;
  return new UserError(
    `${keys.join('.') || 'the value'} ${wanted}, got ${JSON.stringify(data).slice(0, 80)}`,
    { location },
  );
}

function withArticle(type: string): string {
  return type === 'null' ? type : `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`;
}
