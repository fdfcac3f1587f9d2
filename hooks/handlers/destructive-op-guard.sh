#!/usr/bin/env bash
# PreToolUse, Bash: stops commands that destroy work. Exit 2 blocks, and stderr tells the model why.
# It reads a command as text, so it catches accidents and not an adversary.

block() {
  echo "⛔ DESTRUCTIVE: $1. Ask the user to run it, or find a safer way." >&2
  exit 2
}

# A guard that cannot read its input must block: any other exit code lets the command run.
command=$(jq -nr 'input | .tool_input.command // .command // ""') || block 'the command could not be checked (is jq installed?)'
command=${command//$'\\\n'/ }

# Where a command's name can stand: after an operator or a wrapper, but not inside a message.
wrapper='(sudo( -u [^ ]+)?|timeout [^ ]+|env|command|exec|xargs|time|nohup|if|then|do|else)( +-[^ ]+)*|[A-Za-z_]+=[^ ]*|(ba|z)?sh +-[a-z]*c'
start="(^|[;&|({\`]| -exec )[[:space:]]*(($wrapper) +[\"']?)*([^ ]*/|\\\\)?"
args='( +[^ ;&|]+)* +'
end="([ ;&|)\"']|\$)"

# A here-string, not a pipe: under pipefail, grep -q on a long input would turn a match into a miss.
runs() { grep -qE -- "$start$1" <<<"$command"; }

runs "rm$args(-[a-zA-Z]*[rR]|--recursive)" && runs "rm$args(-[a-zA-Z]*f|--force)" && block 'rm -rf deletes a tree for good'
runs "find$args-delete$end" && block 'find -delete removes every match'
runs "git${args}push$args(--force|-[a-z]*f[a-z]*|\+[^ ]+)$end" && block 'a force push rewrites shared history'
runs "git${args}reset$args--hard" && block 'git reset --hard discards uncommitted work'
runs "git${args}clean$args(-[a-zA-Z]*f|--force)" && block 'git clean -f deletes untracked files'
runs "(mkfs[.a-z0-9]* |dd${args}of=/dev/(sd|hd|vd|nvme|disk))" && block 'this overwrites a disk'
runs '(psql|mysql|sqlite3) ' && grep -qiE '(drop +(table|database|schema)|truncate) ' <<<"$command" && block 'this drops data'
exit 0
