#!/bin/sh
# Written by checkride; "checkride hooks add" rewrites it.
# Usage: hook.sh <gate|dirty|protect> <client>, with the client's JSON on stdin.
# It always exits 0 and answers in JSON, since other exit codes may not block.
# cspell:ignoreRegExp /.+/

hook=$1
client=$2
project=${0%/*}/..
input=$(cat)
blocks=$project/.check/.state/hooks/no-runtime

reply() {
  printf '%s\n' "$1"
  exit 0
}

# Most edits name nothing of ours, and need no Node.
if [ "$hook" = protect ]; then
  case $input in
  *.[Cc]heck[/\"\\]* | *.[Cc]heckride[/\"\\]* | *.[Bb]aseline.*) ;;
  *) reply '{}' ;;
  esac
fi

has() { command -v "$1" >/dev/null 2>&1; }

# Ends the script once checkride has answered.
try() {
  if [ "$hook" = gate ]; then set -- "$@" gate --if-dirty; else set -- "$@" "$hook"; fi
  answer=$(printf '%s' "$input" | "$@" --harness "$client" --project "$project") || return 1
  [ -n "$answer" ] && reply "$answer"
}

# Sets "bin" to the copy installed in a directory or above it.
find_installed() {
  at=$1
  for _ in 1 2 3 4 5 6 7 8; do
    bin=$at/node_modules/checkride/dist/bin.js
    [ -f "$bin" ] && return 0
    [ -d "$at/.git" ] && break
    at=$at/..
  done
  return 1
}

# Before an install, sets "bin" to the vendored copy. A turn that changed nothing can then still end.
find_vendored() {
  set -- "$project"/.checkride/checkride-*.tgz
  [ -f "$1" ] && at=$(git -C "$project" rev-parse --path-format=absolute --git-common-dir 2>/dev/null) || return 1
  at=$at/checkride/${1##*/}
  bin=$at/package/dist/bin.js
  [ -f "$bin" ] || { mkdir -p "$at.$$" && tar -xzf "$1" -C "$at.$$" && mv "$at.$$" "$at"; }
}

# protect has a small file of its own, which starts sooner.
try_package() {
  if [ "$hook" = protect ]; then try node "${bin%/*}/protect.cjs"; fi
  try node "$bin"
}

# The gate gets the environment of "mise exec -- checkride": the project's variables, and the same cached results.
try_launcher() {
  if [ "$hook" = gate ] && has mise && grep -qs '[.]checkride/bin' "$project/mise.toml" "$project/.mise.toml"; then
    project=$(cd "$project" && pwd) && try env MISE_AUTO_INSTALL=0 mise -C "$project" exec -- checkride
  fi
  try sh "$1"
}

try_runtime() {
  if find_installed "$project" || find_installed "$PWD"; then
    try_package
  elif [ -f "$project/.checkride/bin/checkride" ]; then
    try_launcher "$project/.checkride/bin/checkride"
  elif [ -f "$project/.pnp.cjs" ]; then
    try yarn --cwd "$project" run --binaries-only checkride
  elif find_vendored; then
    try_package
  elif bin=$(mise_which checkride) || bin=$(command -v checkride); then
    try "$bin"
  else
    cause="checkride is not installed here. Install the project's dependencies"
    return 1
  fi
  cause="checkride failed to start. Run it in a shell to see why"
}

mise_which() { has mise && MISE_AUTO_INSTALL=0 mise -C "$project" which "$1" 2>/dev/null; }

is_new_enough() {
  "$1" -e 'var v = process.versions.node.split("."); process.exit(v[0] * 1000 + +v[1] < 22018 ? 1 : 0)' 2>/dev/null
}

# Hooks run in a non-login shell, which may lack what a version manager adds.
find_node() {
  for node in "$(mise_which node)" "$project/node_modules/node/bin/node" \
    "${XDG_DATA_HOME:-$HOME/.local/share}"/mise/installs/node/*/bin/node \
    "${XDG_DATA_HOME:-$HOME/.local/share}"/fnm/node-versions/*/installation/bin/node \
    "${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node "$HOME"/.asdf/installs/nodejs/*/bin/node \
    "$HOME/.volta/bin/node" /opt/homebrew/bin/node /usr/local/bin/node; do
    [ -x "$node" ] && is_new_enough "$node" && PATH=$(cd "${node%/*}" && pwd):$PATH && return 0
  done
  return 1
}

if ! has mise && [ -x "$HOME/.local/bin/mise" ]; then PATH=$PATH:$HOME/.local/bin; fi
try_runtime
if ! is_new_enough node; then
  if find_node; then try_runtime; else cause="the hook found no Node 22.18 or later. Install one, or put it on PATH"; fi
fi

# From here on, checkride cannot run.
input_has() { printf '%s' "$input" | grep -Eq "$1"; }

if [ "$hook" = protect ] && input_has '(path\\?": ?\\?"|File: )([^"\\]*/)?(checkride\.baseline\.json|\.check/|\.checkride/)'; then
  reason='"checkride protects this file. Fix the code, and leave the file to checkride."'
  case $client in
  cursor) printf '{"permission":"deny","agent_message":%s}\n' "$reason" ;;
  gemini) printf '{"decision":"deny","reason":%s}\n' "$reason" ;;
  copilot) printf '{"permissionDecision":"deny","permissionDecisionReason":%s}\n' "$reason" ;;
  *) printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":%s}}\n' "$reason" ;;
  esac
  exit 0
fi
[ "$hook" = gate ] || reply '{}'

# It blocks three times in a turn, or once where it cannot count.
count=0
if input_has 'stop_hook_active": ?true|loop_count": ?[1-9]'; then
  count=$(cat "$blocks-$client" 2>/dev/null) || count=3
fi
case $count in 0 | 1 | 2) ;; *)
  printf '{"systemMessage":"checkride gate: could not run, so this work is unchecked: %s."}\n' "$cause"
  exit 0
  ;;
esac
(mkdir -p "${blocks%/*}" && echo $((count + 1)) >"$blocks-$client") 2>/dev/null
reason="checkride gate: could not run, so nothing was checked: $cause, then finish again. If you cannot, tell the user."
if [ "$client" = cursor ]; then
  printf '{"followup_message":"%s"}\n' "$reason"
else
  printf '{"decision":"block","reason":"%s"}\n' "$reason"
fi
exit 0
