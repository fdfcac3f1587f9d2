// What is refused before any spending.
import { resolve } from 'node:path';
import { fieldsOf, isFields } from '../base/fields.js';
import { COUNT, FUNCTION, requireShape } from '../base/require-shape.js';
import { LIST, OBJECT, TEXT, TEXTS, type Kind, type Shape } from '../base/shape.js';
import { UserError } from '../base/user-error.js';
import { unknownArgument } from '../harness/call-test.js';
import { insideProject, pluginFolder } from '../harness/layers.js';
import { EVAL_AGENT } from './agent.js';
import type { Arm, EvalSpec, Intercept } from './formats.js';

export const WORDS: Kind = {
  wanted: 'text that is not empty',
  fits: (value) => typeof value === 'string' && value.trim() !== '',
};
export const SAFE_NAME: Kind = {
  wanted: 'letters, digits, dots, dashes and underscores',
  fits: (value) => typeof value === 'string' && /^\w[\w.-]{0,100}$/.test(value),
};

export const DOLLARS: Kind = {
  wanted: 'a number, 0 or more',
  fits: (value) => typeof value === 'number' && value >= 0,
};
const LEVELS = ['low', 'medium', 'high', 'xhigh', 'max'];
const EFFORT: Kind = {
  wanted: `${LEVELS.join(', ')} or a whole number`,
  fits: (value) => LEVELS.some((level) => level === value) || COUNT.fits(value),
};
const FILES: Kind = {
  wanted: 'an object of path to text',
  fits: (value) => isFields(value) && Object.values(value).every((text) => typeof text === 'string'),
};

const SPEC: Shape = {
  name: WORDS,
  task: WORDS,
  fixture: { wanted: `a folder, or ${FILES.wanted}`, fits: (value) => TEXT.fits(value) || FILES.fits(value) },
  arms: OBJECT,
  trials: COUNT,
  model: WORDS,
  effort: EFFORT,
  allowedTools: TEXTS,
  maxTurns: COUNT,
  concurrency: COUNT,
  maxCostUsd: DOLLARS,
  sandbox: {
    wanted: '"auto", "strict" or false',
    fits: (value) => value === 'auto' || value === 'strict' || value === false,
  },
  measure: FUNCTION,
  lowerIsBetter: TEXTS,
};
const ARM: Shape = {
  files: FILES,
  settings: OBJECT,
  plugin: TEXT,
  pluginDir: TEXT,
  skillsDir: TEXT,
  interceptTools: LIST,
  model: WORDS,
  effort: EFFORT,
  script: {
    wanted: 'turns, or a function of the trial number',
    fits: (value) => LIST.fits(value) || FUNCTION.fits(value),
  },
};
const INTERCEPT: Shape = {
  // A misspelt name would intercept nothing.
  tool: {
    wanted: "a tool's name",
    fits: (value) =>
      typeof value === 'string' && (EVAL_AGENT.tools.includes(value) || /^mcp__[\w-]+__[\w-]+$/.test(value)),
  },
  when: {
    wanted: 'text, a RegExp, an object or a function',
    fits: (value) => [WORDS, OBJECT, FUNCTION].some((kind) => kind.fits(value)),
  },
};

/** The spec, checked, with its folders as real paths. */
export function readEvalSpec(spec: EvalSpec, from: string): EvalSpec {
  requireShape(spec, SPEC, 'the eval', ['name', 'task', 'arms', 'measure']);
  const folder = (field: string, path: string | undefined): string | undefined =>
    pluginFolder(field, path && resolve(from, path));
  const arms = Object.entries(spec.arms).map(([name, arm]): [string, Arm] => {
    requireShape(arm, ARM, `the arm ${name}`);
    // JavaScript puts such keys first, which would change the baseline.
    if (/^\d+$/.test(name)) throw new UserError(`the arm ${name} needs a name that is not a number`);
    if (arm.skillsDir !== undefined && arm.pluginDir !== undefined)
      throw new UserError(`the arm ${name}: skillsDir cannot go with pluginDir`);
    for (const intercept of arm.interceptTools ?? [])
      requireIntercept(intercept, `the arm ${name}: interceptTools`);
    for (const path of Object.keys({ ...fieldsOf(spec.fixture), ...arm.files })) insideProject(path);
    return [
      name,
      {
        ...arm,
        plugin: folder('plugin', arm.plugin),
        pluginDir: folder('pluginDir', arm.pluginDir),
        skillsDir: folder('skillsDir', arm.skillsDir),
      },
    ];
  });
  if (arms.length === 0) throw new UserError('the eval has no arms');
  return {
    ...spec,
    arms: Object.fromEntries(arms),
    fixture: typeof spec.fixture === 'string' ? folder('fixture', spec.fixture) : spec.fixture,
  };
}

function requireIntercept(intercept: Intercept, what: string): void {
  requireShape(intercept, INTERCEPT, what, ['tool']);
  const unknown = unknownArgument(intercept.tool, intercept.when);
  if (unknown)
    throw new UserError(`${what}: ${intercept.tool} has no argument "${unknown.name}"`, {
      hint: unknown.hint,
    });
}

/** Calls a function of the user's, whose throwing is no crash of ours. */
export function calling<T>(what: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw new UserError(`${what} threw: ${String(error)}`);
  }
}
