export const BUILT_IN_TOOLS =
  `Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree ExitPlanMode
  ExitWorktree Glob Grep ListAgents ListMcpResourcesTool LSP Monitor NotebookEdit PowerShell PushNotification Read
  ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup SendMessage Skill Task TaskCreate TaskGet TaskList
  TaskOutput TaskStop TaskUpdate TeamCreate TeamDelete TodoWrite ToolSearch WebFetch WebSearch Workflow Write`.split(
    /\s+/,
  );
