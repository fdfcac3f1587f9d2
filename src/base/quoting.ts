const STORED_CHARACTERS = 4096;

const QUOTED_CHARACTERS = 200;

/** Cuts text to the length that a result stores. */
export function capped(text: string, limit = STORED_CHARACTERS): string {
  // A substring keeps the whole of its text alive, and a copy does not.
  if (text.length <= limit) return structuredClone(text);
  const head = structuredClone(text.slice(0, limit).replace(/\p{Surrogate}$/u, ''));
  return `${head}… (${text.length - head.length} more characters)`;
}

/** A short quotation of text for a one-line message. */
export function quoted(text: string): string {
  return text === '' ? 'empty' : JSON.stringify(capped(text, QUOTED_CHARACTERS));
}

/** Text as one word of a shell command. */
export function shellQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
