#!/usr/bin/env bash
# Propose, validate, accept or reject: G2's loop, on a scratch copy of the starter hooks, with the cases of one.
# In a clone: npm run smoke && bash docs/examples/g2-loop.sh
set -euo pipefail
home=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir -p "$work/repo/.harness-evals/golden"
cd "$work/repo"
cp -R "$home/hooks" .
cp -R "$home/.harness-evals/golden/session-start" .harness-evals/golden/
git init -q && git add -A

# Stands in for the agent: edits a file with sed, and hands the edit over as a patch.
propose() {
  sed -i.bak -e "$2" "$1" && rm "$1.bak"
  git diff >"$work/proposal.patch"
  git checkout -q .
}

judge() {
  local status=0
  node "$home/dist/cli.cjs" validate --patch "$work/proposal.patch" --json >"$work/verdict.json" || status=$?
  case $status in
    0) git apply --index "$work/proposal.patch" && echo "accepted: $1" ;;
    1) echo "rejected: $1 ($(jq -r '[.reasons[].id] | join(", ")' "$work/verdict.json"))" ;;
    *) echo "could not judge: $1" && exit 2 ;;
  esac
}

propose hooks/handlers/session-start.sh 's/head -n 20/head -n 40/'
judge 'show more of the notes'

propose hooks/handlers/session-start.sh 's/== resume/== compact/'
judge 'stay silent after a compaction'

propose hooks/hooks.json 's/"matcher": "Bash"/"matcher": "bash"/'
judge 'respell a matcher'
