#!/usr/bin/env bash
# PreToolUse: keeps secret files out of the conversation, and credentials out of files and commands.
# The message never repeats the secret, because it is sent to the model.

block() {
  echo "⛔ SECRET: $1." >&2
  exit 2
}

event=$(cat)
field() { jq -nr "input | .tool_input | $1 // empty" <<<"$event"; }

path=$(field '.file_path // .notebook_path // .path') || block 'the call could not be checked (is jq installed?)'
command=$(field .command)
written=$(field '.content // .new_string // .new_source')

secret_file='(\.env(\.[a-z.]+)?|id_(rsa|ecdsa|ed25519)|\.aws/credentials|\.netrc|[^ /]+\.pem)'
reader='(sudo )?(cat|less|more|head|tail|base64|cp|scp|source)'
credential='AKIA[0-9A-Z]{16}|gh[pousr]_[A-Za-z0-9]{36}|sk-ant-[A-Za-z0-9_-]{20}|BEGIN [A-Z ]*PRIVATE KEY'

# Templates such as .env.example hold no secrets.
without_templates() { sed -E 's/\.env\.(example|sample|template)//g' <<<"$1"; }
has() { grep -qE -- "$1" <<<"$2"; }

has "(^|/)$secret_file\$" "$(without_templates "$path")" && block "$path holds secrets; ask the user for what you need"
has "(^|[;&|(]) *$reader ([^;&|]*[ /<])?[\"']?$secret_file([ ;&|)\"']|\$)" "$(without_templates "$command")" &&
  block 'this command reads a file that holds secrets'
has "$credential" "$command$written" && block 'this contains a credential; read it from the environment instead'
exit 0
