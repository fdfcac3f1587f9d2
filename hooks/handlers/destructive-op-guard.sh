#!/usr/bin/env bash
# PreToolUse, Bash: stops commands that destroy work. Exit 2 blocks, and stderr tells the model why.
# It reads a command as text, so it catches accidents and not an adversary.

block() {
  echo "⛔ DESTRUCTIVE: $1. Ask the user to run it, or find a safer way." >&2
  exit 2
}

# The part of a command that runs: without comments and here-documents, and with quoted text made one word.
# What a shell is given stays as it is. In these patterns, \x27 is a single quote.
code='def code: split("\\\n") | join(" ")
  | gsub("(?m)(?<all>(?<line>^.*<<-? *[\\x27\"]?(?<last>\\w+).*)\\n(.*\\n)*?\\s*\\k<last>$)";
      if .line | test("\\b(ba|z|s)?sh\\b") then .all else .line end)
  | gsub("\\s#.*|\\A#.*|(?<kept>\\\\.|\\b((ba|z)?sh( +-\\w+)+|eval|ssh( +[\\w@.-]+)+) +(\\x27[^\\x27]*\\x27|\"[^\"]*\"))|(?<text>\\x27[^\\x27]*\\x27|\"(\\\\.|[^\"\\\\])*\")";
      .kept // (.text // "\n" | if test("\\A\\n|\\A\"(\\\\.|[^\\\\])*?([$][(]|`)") then . else [splits("[\\s;&|({`]+")] | join("_") end));'

# Quotes and backslashes are dropped, so that "rm" '-rf' reads as rm -rf.
# A guard that cannot read its input must block: any other exit code lets the command run.
input=$(cat)
command=$(jq -nr "$code"'input | .tool_input.command // .command // "" | code' <<<"$input") ||
  block 'the command could not be checked (is jq installed?)'
command=$(tr -d "\"'\\\\" <<<"$command")

# Where a command's name can stand: after an operator or after a wrapper.
wrapper='(sudo( -u [^ ]+)?|timeout [^ ]+|env|xargs|time|nohup|command|if|then|else|do)( +-[^ ]+)*|[A-Za-z_]+=[^ ]*|(ba|z)?sh +-[a-z]*c'
start="(^|[;&|({\`]| -exec )[[:space:]]*(($wrapper) +)*([^ ]*/)?"
args='( +[^ ;&|]+)* +'
git='git( +-[^ ]+( +[^ -][^ ]*)?)* +'
end='([ ;&|)]|$)'

# A here-string, not a pipe: under pipefail, grep -q on a long input would turn a match into a miss.
runs() { grep -qE -- "$start$1" <<<"$command"; }
# A query is quoted text, so it is taken from the command as it was written.
queries() { jq -r '.tool_input.command // .command | split("\n") | join(" ") | split("&&")[]' <<<"$input" | grep -E "$database"; }

runs "rm$args(-[a-zA-Z]*[rR]|--recursive)" && runs "rm$args(-[a-zA-Z]*f|--force)" && block 'rm -rf deletes a tree for good'
runs "(find$args-delete$end|shred )" && block 'find -delete and shred remove files for good'
runs "chmod$args(-R|--recursive) " && runs "chmod${args}777 " && block 'this lets anyone change every file'
runs "(mkfs[.a-z0-9]* |dd${args}of=/dev/(sd|nvme|disk))" && block 'this overwrites a disk'
runs "${git}push$args(--force|--delete|-[a-z]*[fd][a-z]*|\+[^ ]+)$end" && block 'a force push rewrites shared history'
runs "$git(reset$args--hard|checkout$args\.$end|stash +clear)" && block 'git reset --hard and its like discard uncommitted work'
runs "${git}clean$args(-[a-zA-Z]*f|--force)" && block 'git clean -f deletes untracked files'
database='(psql|mysql|sqlite3|redis-cli)[ "]'
runs "$database" && queries | grep -iE 'drop +(table|database)|truncate |flushall|delete +from +[a-z_.]+ *([;)"'\'']|$)' >/dev/null && block 'this drops data'
runs "(terraform${args}destroy|kubectl${args}delete|helm${args}uninstall|docker${args}prune|aws s3 rm)$end" && block 'this removes infrastructure'
runs "((curl|wget) [^;]*\| *(($wrapper) +)*([^ ]*/)?(ba)?sh$end|(ba)?sh +(-c +[$]|<)\((curl|wget) )" && block 'this runs a download unread'
exit 0
