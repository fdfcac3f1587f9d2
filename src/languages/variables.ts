// The variables of the environment that a piece of code reads.

const IN_SHELL = /\$\{?[#!]?([A-Za-z_]\w*)/g;
const IN_OTHERS =
  /(?:environ(?:\.get\(|\[)\s*["']|getenv\(\s*["']|\benv\??(?:\.|\[["'])|\bENV(?:\.fetch\(|[[{])["']?)([A-Za-z_]\w*)/g;
const UNPACKED = /\{([^{}]*)\}\s*=\s*process\.env\b/g;

/** Their names. Where it is not known whether the code is shell, both ways of reading count. */
export function variablesReadIn(code: string, isShell?: boolean): string[] {
  const named = (pattern: RegExp): string[] => [...code.matchAll(pattern)].map(([, name = '']) => name);
  const unpacked = named(UNPACKED).flatMap((list) => list.match(/(?<=^\s*|,\s*)\w+/g) ?? []);
  return [...new Set([...(isShell === false ? [] : named(IN_SHELL)), ...named(IN_OTHERS), ...unpacked])];
}

/** Whether shell code gives a variable a value of its own, and not only a default. */
export function setsVariable(code: string, name: string): boolean {
  const declares = String.raw`\b(?:for|read|local|declare|mapfile|readarray|getopts|printf -v|--arg\w*)\b[^\n;]* ${name}\b(?!=)|--arg\w* ${name}\b`;
  return new RegExp(String.raw`\b${name}(?:\[.*\])?\+?=(?!"?\$\{${name}:?-)|${declares}`).test(code);
}
