#!/usr/bin/env bash
# PreToolUse: keeps secret files out of the conversation, and credentials out of files and commands.
# The message never repeats the secret, because it is sent to the model.

block() {
  echo "⛔ SECRET: $1." >&2
  exit 2
}

# One line for each thing to check, marked with what it is. Templates such as .env.example hold no secrets.
facts=$(jq -nr 'input | .tool_input
  | "path \(.file_path // .notebook_path // .path // "")",
    "command \((.command // "") | split("\n")[])",
    "text \(.content // .new_string // .new_source // "" | tojson)"') ||
  block 'the call could not be checked (is jq installed?)'
facts=$(sed -E "s/\.env\.(example|sample|template)//g; s/[\"']//g" <<<"$facts")
has() { grep -qE -- "$1" <<<"$facts"; }

secret_file='(\.env(\.[a-z.]+)?|id_(rsa|ed25519)|\.aws/credentials|\.netrc|[^ /]+\.pem)'
wrapper='sudo|env|command|then|else|do|[A-Za-z_]+=[^ ]*|bash -c'
reader='(cat|less|head|tail|base64|cp|scp|curl|source)'
credential='AKIA[0-9A-Z]{16}|gh[pousr]_[A-Za-z0-9]{36}|sk-ant-[A-Za-z0-9_-]{20}|BEGIN [A-Z ]*PRIVATE KEY'

path=${facts%%$'\n'*}
has "^path (.*/)?$secret_file\$" && block "${path#path } holds secrets; ask the user for what you need"
has "^command (.*[;&|(])? *(($wrapper) +)*([^ ]*[/\\])?$reader ([^;&|]*[ /<])?$secret_file([ ;&|)]|\$)" &&
  block 'this command reads a file that holds secrets'
has "$credential" && block 'this contains a credential; read it from the environment instead'
exit 0
