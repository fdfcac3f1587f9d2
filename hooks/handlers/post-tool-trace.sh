#!/usr/bin/env bash
# PostToolUse: appends one line for each tool call to .claude/trace.jsonl in the project.
# Commands and file contents are left out, because they may hold secrets.

trace="${CLAUDE_PROJECT_DIR:-.}/.claude/trace.jsonl"

# A trace is not worth disturbing the agent for, so a failure is silent.
line=$(jq -c --arg ts "$(date -u +%Y-%m-%dT%H:%M:%SZ)" \
  '{ts: $ts, session: .session_id, tool: .tool_name, file: .tool_input.file_path, ms: .duration_ms}
   | with_entries(select(.value != null)) | select(.tool)' 2>/dev/null)
[[ -n $line ]] || exit 0

mkdir -p "${trace%/*}" && echo "$line" >>"$trace"
exit 0
