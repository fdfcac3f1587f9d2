// What secrets look like in text. These are pieces of regexes.

/** The end of a name under which a secret is kept. */
export const SECRET_NAME = String.raw`(?:pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pw|pin|otp|dsn|salt)|pwd|secret|token|(?:api|access|account|private|master|signing|encryption|licen[cs]e|app)[_-]?key|credentials?|auth)(?:[_-]?(?:key|id|base))?`;

/** How the keys and tokens of well-known services start. */
export const TOKEN_PREFIX = String.raw`A[KS]IA|AIza|gh[pousr]_|github_pat_|gl(?:pat|rt)-|sk-(?:ant-[a-z]+\d\d-|ant-|proj-)?|[sr]k_(?:live|test)_|whsec_|xox[a-z]-|xapp-|npm_|pypi-|hf_|SG\.|ya29\.|eyJ`;

export const PRIVATE_KEY = '-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----';
