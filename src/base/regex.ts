export function tryRegex(source: string, flags = ''): ((name: string) => boolean) | undefined {
  try {
    const regex = new RegExp(source, flags);
    return (name) => regex.test(name);
  } catch {
    return undefined;
  }
}

/** A regex that matches exactly this text. */
export function escapeRegex(text: string): string {
  return text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
