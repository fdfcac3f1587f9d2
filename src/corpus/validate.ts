import type { ErrorObject, ValidateFunction } from 'ajv';
import { isFields } from '../base/fields.js';
import type { JsonDocument } from '../base/json.js';
import { didYouMean } from '../base/spelling.js';
import { UserError } from '../base/user-error.js';
import type { Formats } from './formats.js';
import { validators } from './validators.generated.js';

/** The document's value as the named format, or a user error at the first thing that does not fit. */
export function validate<Name extends keyof Formats>(format: Name, document: JsonDocument): Formats[Name] {
  return validateWith(validators[format], document);
}

export function validateWith<Value>(isValid: ValidateFunction<Value>, document: JsonDocument): Value {
  const { value } = document;
  if (isValid(value)) return value;
  const errors = isValid.errors ?? [];
  // A misspelt required key is both missing and unknown, and the second says more.
  const error = errors.find(({ keyword }) => keyword === 'additionalProperties') ?? errors[0];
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
      `unknown key ${JSON.stringify(key)}. ${didYouMean(key, known) ?? `The keys are: ${known.join(', ')}.`}`,
      {
        location: document.locate([...path, key]),
      },
    );
  }
  const location = document.locate(path);
  if (keyword === 'required')
    return new UserError(`the key "${params.missingProperty}" is required`, { location });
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
