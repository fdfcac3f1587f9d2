// Files that carry a checksum, so that a damaged or edited one is named and not trusted.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { fieldsOf, tryJson } from '../base/fields.js';
import { UserError } from '../base/user-error.js';
import { digest } from './fingerprint.js';

export function writeSealed(root: string, file: string, content: object, indent = 0): void {
  mkdirSync(dirname(join(root, file)), { recursive: true });
  const plain: unknown = JSON.parse(JSON.stringify(content));
  writeFileAtomic.sync(
    join(root, file),
    `${JSON.stringify({ version: 1, sha256: digest(plain), content }, null, indent)}\n`,
  );
}

/** Undefined if there is no such file, and a user error if it is not as it was written. */
export function readSealed<Content>(root: string, file: string): Content | UserError | undefined {
  if (!existsSync(join(root, file))) return undefined;
  const { version, sha256, content } = fieldsOf(
    tryJson(new TextDecoder().decode(readFileSync(join(root, file)))),
  );
  // The checksum vouches for the type.
  return version === 1 && content !== undefined && sha256 === digest(content)
    ? (content as Content)
    : new UserError('is corrupt or was edited', { location: { file } });
}
