#!/bin/sh
# Installs the real hosts into the folder given. What is there at the right version is kept.
set -eu

OPENCLAW=2026.9.6
CLAUDE_CODE=2.1.358
HERMES=0.19.0
NANOBOT=0.5.0
CODEX=0.177.3
GEMINI=0.72.0

mkdir -p "${1:?usage: install.sh FOLDER}"
cd "$1"
hosts=$(pwd)

node_fits() {
    "$1" -e 'const [major, minor] = process.versions.node.split(".").map(Number);
             process.exit(major === 24 && minor >= 16 ? 0 : 1)' 2>/dev/null
}

install_node() {
    if node_fits node/bin/node; then
        return
    elif node_fits node; then
        mkdir -p node/bin
        ln -sf "$(node -p process.execPath)" node/bin/node
    elif command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$hosts/node" --channel conda-forge 'nodejs>=24.16,<25'
    else
        echo "OpenClaw needs Node 24 (24.16 or later). Put it, or micromamba, on PATH." >&2
        exit 1
    fi
}

from_npm() {
    PATH="$hosts/node/bin:$PATH" npm install --prefix "$1" --ignore-scripts --no-audit --no-fund \
        --no-update-notifier --loglevel error "$2"
}

from_pypi() {
    "${PYTHON:-python3}" -m venv --clear "$1"
    "$1/bin/pip" install --quiet --disable-pip-version-check "$2"
}

install_host() {
    folder=$1 source=$2 package=$3
    [ "$(cat "$folder/.installed" 2>/dev/null)" = "$package" ] && return
    echo "Installing $package"
    mkdir -p "$folder"
    "$source" "$hosts/$folder" "$package"
    echo "$package" >"$folder/.installed"
}

install_node
install_host claude-code from_npm "@anthropic-ai/claude-code@$CLAUDE_CODE"
install_host openclaw from_npm "openclaw@$OPENCLAW"
install_host nanobot from_pypi "nanobot-ai==$NANOBOT"
install_host gemini from_npm "@google/gemini-cli@$GEMINI"
install_host hermes from_pypi "hermes-agent==$HERMES"
install_host codex from_npm "@openai/codex@$CODEX"
