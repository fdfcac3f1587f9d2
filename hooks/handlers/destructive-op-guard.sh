#!/usr/bin/env bash
# PreToolUse, Bash: stops commands that destroy work. Exit 2 blocks, and stderr tells the model why.
# It reads a command as text, so it catches accidents and not an adversary.

block() {
  echo "⛔ DESTRUCTIVE: $1. Ask the user to run it, or find a safer way." >&2
  exit 2
}

# Continued lines are joined, and quotes and backslashes dropped, so that "rm" '-rf' reads as rm -rf.
# A guard that cannot read its input must block: any other exit code lets the command run.
command=$(jq -nr 'input | .tool_input.command // .command // "" | split("\\\n") | join(" ")') ||
  block 'the command could not be checked (is jq installed?)'
command=$(tr -d "\"'\\\\" <<<"$command")

# Where a command's name can stand: after an operator, even a quoted one, or after a wrapper.
wrapper='(sudo( -u [^ ]+)?|timeout [^ ]+|env|xargs|time|command|if|then|else|do)( +-[^ ]+)*|[A-Za-z_]+=[^ ]*|(ba|z)?sh +-[a-z]*c'
start="(^|[;&|({\`]| -exec )[[:space:]]*(($wrapper) +)*([^ ]*/)?"
args='( +[^ ;&|]+)* +'
git='git( +-[^ ]+( +[^ -][^ ]*)?)* +'
end='([ ;&|)]|$)'

# A here-string, not a pipe: under pipefail, grep -q on a long input would turn a match into a miss.
runs() { grep -qE -- "$start$1" <<<"$command"; }

runs "rm$args(-[a-zA-Z]*[rR]|--recursive)" && runs "rm$args(-[a-zA-Z]*f|--force)" && block 'rm -rf deletes a tree for good'
runs "(find$args-delete$end|shred )" && block 'find -delete and shred remove files for good'
runs "chmod$args(-R|--recursive) " && runs "chmod${args}777 " && block 'this lets anyone change every file'
runs "(mkfs[.a-z0-9]* |dd${args}of=/dev/(sd|nvme|disk))" && block 'this overwrites a disk'
runs "${git}push$args(--force|--delete|-[a-z]*[fd][a-z]*|\+[^ ]+)$end" && block 'a force push rewrites shared history'
runs "$git(reset$args--hard|checkout$args\.$end|stash clear)" && block 'git reset --hard and its like discard uncommitted work'
runs "${git}clean$args(-[a-zA-Z]*f|--force)" && block 'git clean -f deletes untracked files'
runs '(psql|mysql|sqlite3|redis-cli) ' && grep -qiE 'drop +(table|database)|truncate |flushall|delete +from +[a-z_.]+ *([;)]|$)' <<<"$command" && block 'this drops data'
runs "(terraform${args}destroy|kubectl${args}delete|helm${args}uninstall|docker${args}prune|aws s3 rm)$end" && block 'this removes infrastructure'
runs "((curl|wget) [^;]*\| *(($wrapper) +)*([^ ]*/)?(ba)?sh$end|(ba)?sh +(-c +[$]|<)\((curl|wget) )" && block 'this runs a download unread'
exit 0
