#!/usr/bin/env bash
# SessionStart: tells the model where the work stands. On this event, plain stdout reaches the model.

source=$(jq -r '.source // "startup"' 2>/dev/null)
# A resumed conversation has been told already.
[[ $source == resume ]] && exit 0
cd "${CLAUDE_PROJECT_DIR:-.}" || exit 0

if branch=$(git branch --show-current 2>/dev/null); then
  changed=$(git --no-optional-locks status --porcelain | grep -c .)
  echo "Git: on ${branch:-a detached HEAD}, uncommitted changes: $changed"
fi

if [[ -s HANDOFF.md ]]; then
  echo 'Notes from HANDOFF.md:'
  head -n 20 HANDOFF.md
fi
exit 0
