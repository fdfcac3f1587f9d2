import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { only, mapStrings } from '../base/fields.js';
import { isWithin } from '../base/paths.js';
import { UserError } from '../base/user-error.js';
import type { Driven } from '../harness/driver.js';
import { KeptFiles, type KeptEntry } from '../harness/kept-files.js';
import { evalSupport } from './agent.js';

// The caller's variables that a real model's trial gets, and keeping them out of all that is stored.

// These say which model or region is meant, and are no secret.
const PLAIN = /_MODEL$|REGION|_CODE_(?:USE|SKIP)_|^NO_PROXY$|_STORE$/i;
const NAMES_FILE = /_(?:FILE|DIR|CERTS?|BUNDLE|CREDENTIALS)$|CLIENT_KEY$/;

export function credentials(): Record<string, string> {
  const support = evalSupport();
  const names = [...support.keys, support.baseUrl, ...support.passes(process.env)];
  return Object.fromEntries(
    names.flatMap((name) => {
      const value = process.env[name];
      return value ? [[name, NAMES_FILE.test(name) ? resolve(value) : value]] : [];
    }),
  );
}

/** The certificates and key files that they name. */
export function credentialFiles(): string[] {
  return Object.entries(credentials()).flatMap(([name, path]) =>
    NAMES_FILE.test(name) && existsSync(path) && !isWithin(homedir(), path) ? path : [],
  );
}

/** What of them decides which model answers. */
export function modelChoice(): unknown {
  const { baseUrl, providers } = evalSupport();
  const all = credentials();
  const choices = only(
    all,
    Object.keys(all).filter((name) => providers.includes(name) || name.endsWith('_MODEL')),
  );
  return Object.keys(choices).length === 0 ? all[baseUrl] : [all[baseUrl], choices];
}

export function requireCredentials(): void {
  const { keys, providers } = evalSupport();
  if ([...keys, ...providers].some((name) => process.env[name])) return;
  throw new UserError('this eval calls a real model, and there is no key', {
    hint: `Set one of ${keys.join(', ')}, or give each arm a script.`,
  });
}

/** A trial in which each of their values is replaced by its name, wherever the agent or a command printed it. */
export function redacted({ files, model, ...rest }: Driven): Driven {
  const secrets = Object.entries(credentials())
    .flatMap(([name, value]) =>
      PLAIN.test(name) ? [] : [value, /:([^:@/]+)@/.exec(value)?.[1] ?? ''].map((text) => ({ name, text })),
    )
    .flatMap((each) => [each, { ...each, text: JSON.stringify(each.text).slice(1, -1) }])
    .filter(({ text }) => text.length >= 6)
    .toSorted((a, b) => b.text.length - a.text.length);
  const clean = (whole: string): string =>
    secrets.reduce((done, { name, text }) => done.replaceAll(text, () => `$${name}`), whole);
  const entries = [...files.entries].map(([path, { content, ...entry }]): [string, KeptEntry] => [
    path,
    { ...entry, content: content && Buffer.from(clean(content.toString('latin1')), 'latin1') },
  ]);
  return { ...rest, ...mapStrings(rest, clean), model, files: new KeptFiles(new Map(entries)) };
}
