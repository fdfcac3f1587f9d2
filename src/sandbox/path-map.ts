/** Rewrites whole paths, and paths under them, in one pass. Bytes that are not text stay as they are. */
export function pathMap(pairs: [from: string, to: string][]): (text: Buffer) => Buffer {
  if (pairs.length === 0) return (text) => text;
  const table = new Map(pairs.map(([from, to]) => [asBytes(from), asBytes(to)]));
  const choices = [...table.keys()]
    .toSorted((a, b) => b.length - a.length)
    .map((from) => from.replaceAll(/[^\w/]/g, '\\$&'));
  // A path starts after anything but a name's character, or after an escape such as \n in JSON.
  const start = String.raw`(?<=^|[^\w.~}/-]|\\[nrt]|file://|:-)`;
  const paths = new RegExp(`${start}(?:${choices.join('|')})(?![\\w-]|\\.\\w)`, 'g');
  return (text) =>
    Buffer.from(
      text.toString('latin1').replace(paths, (path) => table.get(path) ?? path),
      'latin1',
    );
}

export function mapText(map: (text: Buffer) => Buffer, text: string): string {
  return map(Buffer.from(text)).toString();
}

function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}
