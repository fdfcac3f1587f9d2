import { fieldsOf, type Fields } from '../../base/fields.js';
import { FLAG, misfit, NUMBER, OBJECT, oneOf, TEXT, TEXTS, type Kind, type Shape } from '../../base/shape.js';

function all(kind: Kind, keys: string): Shape {
  return Object.fromEntries(keys.split(/\s+/).map((key) => [key, kind]));
}

// Each of these was seen to drop the file's hooks when given another type. Some others, such as theme, do not.
const SETTINGS: Shape = {
  ...all(TEXT, '$schema agent apiKeyHelper language model outputStyle plansDirectory'),
  ...all(
    FLAG,
    `alwaysThinkingEnabled autoMemoryEnabled disableAllHooks enableAllProjectMcpServers fastMode includeCoAuthoredBy
     includeGitInstructions respectGitignore spinnerTipsEnabled verbose`,
  ),
  ...all(OBJECT, 'enabledPlugins env permissions sandbox statusLine worktree'),
  ...all(TEXTS, 'availableModels claudeMdExcludes companyAnnouncements'),
  cleanupPeriodDays: NUMBER,
  attribution: {
    wanted: 'an object, true or false',
    fits: (value) => OBJECT.fits(value) || FLAG.fits(value),
  },
};

const PERMISSIONS: Shape = {
  ...all({ wanted: 'an array', fits: Array.isArray }, 'allow deny ask'),
  defaultMode: oneOf('default', 'manual', 'acceptEdits', 'auto', 'bypassPermissions', 'dontAsk', 'plan'),
};

/** The first setting, other than the hooks, for which Claude Code drops a settings file's hooks. */
export function settingsMisfit(settings: Fields): { path: string[]; cause: string } | undefined {
  if (settings.disableAllHooks === true)
    return { path: ['disableAllHooks'], cause: 'disableAllHooks is true' };
  const cause =
    misfit(settings, SETTINGS) ?? misfit(fieldsOf(settings.permissions), PERMISSIONS, 'permissions.');
  return cause === undefined ? undefined : { path: cause.slice(0, cause.indexOf(' ')).split('.'), cause };
}
