export { awk } from './awk/language.js';
export { javascript } from './javascript/language.js';
export { jq } from './jq/language.js';
export { others } from './others/language.js';
export { perl } from './perl/language.js';
export { python } from './python/language.js';
export { ruby } from './ruby/language.js';
export { shell } from './shell/language.js';
