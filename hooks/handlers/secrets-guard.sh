#!/usr/bin/env bash
# PreToolUse: keeps secret files out of the conversation, and credentials out of files and commands.
# The message never repeats the secret, because it is sent to the model.

block() {
  echo "⛔ SECRET: $1." >&2
  exit 2
}

# The part of a command that runs: without comments and here-documents, and with quoted text made one word.
# What a shell is given stays as it is. In these patterns, \x27 is a single quote.
code='def code: split("\\\n") | join(" ")
  | gsub("(?m)(?<all>(?<line>^.*<<-? *[\\x27\"]?(?<last>\\w+).*)\\n(.*\\n)*?\\s*\\k<last>$)";
      if .line | test("\\b(ba|z|s)?sh\\b") then .all else .line end)
  | gsub("\\s#.*|\\A#.*|(?<kept>\\\\.|\\b((ba|z)?sh( +-\\w+)+|eval|ssh( +[\\w@.-]+)+) +(\\x27[^\\x27]*\\x27|\"[^\"]*\"))|(?<text>\\x27[^\\x27]*\\x27|\"(\\\\.|[^\"\\\\])*\")";
      .kept // (.text // "\n" | if test("\\A\\n|\\A\"(\\\\.|[^\\\\])*?([$][(]|`)") then . else [splits("[\\s;&|({`]+")] | join("_") end));'

# One line for each thing to check, marked with what it is. Templates such as .env.example hold no secrets.
facts=$(jq -nr "$code"'input | .tool_input
  | "path \(.file_path // .notebook_path // .path // "")",
    "command \(.command // "" | code | split("\n")[])",
    "text \(.content // .new_string // .new_source // .command // "" | tojson)"') ||
  block 'the call could not be checked (is jq installed?)'
facts=$(sed -E "s/\.env\.(example|sample|template)//g; s/[\"']//g" <<<"$facts")
has() { grep -qE -- "$1" <<<"$facts"; }

secret_file='(\.env(\.[a-z.]+)?|id_(rsa|ed25519)|\.aws/credentials|\.netrc|[^ /]+\.pem)'
wrapper='sudo|env|timeout [^ ]+|time|nohup|command|then|else|do|[A-Za-z_]+=[^ ]*|bash -c'
reader='(cat|less|head|tail|base64|cp|scp|curl|source)'
credential='AKIA[0-9A-Z]{16}|gh[pousr]_[A-Za-z0-9]{36}|sk-ant-[A-Za-z0-9_-]{20}|BEGIN [A-Z ]*PRIVATE KEY'

path=${facts%%$'\n'*}
has "^path (.*/)?$secret_file\$" && block "${path#path } holds secrets; ask the user for what you need"
has "^command (.*[;&|(])? *(($wrapper) +)*([^ ]*[/\\])?$reader ([^;&|]*[ /<])?$secret_file([ ;&|)]|\$)" &&
  block 'this command reads a file that holds secrets'
has "$credential" && block 'this contains a credential; read it from the environment instead'
exit 0
