import { accessSync, constants, realpathSync, statSync, readdirSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';

/** Whether `path` is `folder` or lies under it. Both are absolute and normalised. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** A path and each folder above it, the nearest first, without the top: `/`, or `.` for a relative path. */
export function ancestry(path: string): string[] {
  return path === dirname(path) ? [] : [path, ...ancestry(dirname(path))];
}

/** An absolute folder and each one above it, up to `/`. */
export function foldersUpFrom(folder: string): string[] {
  return [...ancestry(folder), '/'];
}

/** Reads something that may be gone, or closed to this user. */
export function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The path without symlinks, or undefined if it cannot be reached. */
export function realPath(path: string): string | undefined {
  return orNothing(() => realpathSync.native(path));
}

/** Leaves out each path that lies inside another. */
export function outermost(paths: string[]): string[] {
  return [...new Set(paths)].filter(
    (path) => !paths.some((other) => other !== path && isWithin(path, other)),
  );
}

/** The caller's PATH, without entries that depend on the working directory. */
export function callerPath(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((entry) => isAbsolute(entry));
}

export function findCommand(name: string, folders: string[]): string | undefined {
  return folders.map((folder) => join(folder, name)).find((path) => isExecutable(path));
}

function isExecutable(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function isFile(path: string): boolean {
  const real = realPath(path);
  return real !== undefined && statSync(real).isFile();
}

/** The paths of what a folder holds; none if it is not there. */
export function entriesOf(folder: string): string[] {
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(folder).map((name) => join(folder, name))
    : [];
}
