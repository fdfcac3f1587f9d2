// The executable. Whatever it loads, every commit waits for.
import { readFileSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { hasNothingToDo, NOTHING_STAGED } from './shortcut.js';

/** The build fills this in, so that no agent's code is loaded here. */
declare const BUILT_HOOK_FOLDERS: string[];

if (hasNothingToDo(process.argv.slice(2), BUILT_HOOK_FOLDERS)) sayNothingToDo();
else startCommand();

function sayNothingToDo(): void {
  try {
    writeFileSync(1, `${NOTHING_STAGED}\n`);
  } catch {
    // Its reader has left, which changes nothing.
  }
}

// V8's compiled form spares each run the parsing. Another version of Node rejects it, and compiles as usual.
function startCommand(): void {
  const filename = `${__dirname}/command.cjs`;
  const cache = `${filename}.cache`;
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData: readFileSync(cache) });
  // The build starts with an empty cache, and runs the command once to fill it.
  if (process.env.HOOKGOLD_FILL_CACHE)
    process.once('exit', () => writeFileSync(cache, script.createCachedData()));
  script.runInThisContext()(require, __dirname);
}
