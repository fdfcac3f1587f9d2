/** How every agent's variable for a plugin's folder ends. It stands apart so that a commit's fast path loads no agent. */
export const ROOT_VARIABLE = 'PLUGIN_ROOT';
