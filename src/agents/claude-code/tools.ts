import surveyed from './surveyed.json' with { type: 'json' };

// An account, a platform or an experiment switches these on, so no survey of the CLI shows them.
const SWITCHED_ON = [
  'Artifact',
  'LSP',
  'PushNotification',
  'RemoteTrigger',
  'TaskOutput',
  'TeamCreate',
  'TeamDelete',
  'TodoWrite',
];

export const BUILT_IN_TOOLS = [...surveyed.tools, 'Task', ...SWITCHED_ON].toSorted();

/** Names that it no longer has a tool for. */
export const RETIRED_TOOLS = Object.entries(surveyed.earlierNames).flatMap(([name, now]) =>
  now === null ? name : [],
);

/** The names that a tool answers to. */
export function namesOf(tool: string): string[] {
  return [
    tool,
    ...Object.entries(surveyed.earlierNames).flatMap(([name, now]) => (now === tool ? name : [])),
  ];
}
