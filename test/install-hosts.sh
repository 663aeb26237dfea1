#!/usr/bin/env bash
# Installs the agent hosts that `npm run test:servers` runs against a scripted model. A second run installs only what is missing.
set -euo pipefail

hosts=${HSP_TEST_TOOLS:-$HOME/.cache/hsp-test}/hosts

# host NAME PACKAGE@VERSION: each host gets a prefix of its own, so that their dependencies cannot meet.
host() {
  local prefix=$hosts/$1
  [ "$(cat "$prefix/.installed" 2>/dev/null)" = "$2" ] && return
  mkdir -p "$prefix"
  npm install --prefix "$prefix" --no-audit --no-fund --loglevel=error "$2"
  printf '%s' "$2" >"$prefix/.installed"
}

host claude @anthropic-ai/claude-code@2.1.358
host codex @openai/codex@0.177.4
host copilot @github/copilot@1.0.102
host gemini @google/gemini-cli@0.72.0
host opencode opencode-ai@1.19.5
# The last release that runs on Node 20.
host pi @earendil-works/pi-coding-agent@0.74.2
echo "Hosts are in $hosts."
