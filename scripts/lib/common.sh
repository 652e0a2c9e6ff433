# shellcheck shell=bash
# What the scripts share. Each one reads this file from the repository's root.

# scripts/install-tools fills these folders. It installs Rust or Node.js only to replace the system's.
PATH=$PWD/.tools/rust/bin:$PWD/.tools/node/bin:$PATH:/usr/sbin
for tool in deny lychee mdbook traefik valkey; do PATH=$PATH:$PWD/.tools/$tool/bin; done
# The scripts install Python packages without compiling them, and rely on Python to keep what it compiles later.
unset PYTHONDONTWRITEBYTECODE

die() {
    echo "$*" >&2
    exit 1
}

# Prints a command as a heading, and runs it.
step() {
    printf '\n== %s\n' "$*"
    "$@"
}

# Succeeds if at least one of these programs is installed.
has() {
    local program
    for program; do
        command -v "$program" >/dev/null && return
    done
    return 1
}

# Usage: has_version PROGRAM VERSION. Succeeds if the program is installed, in that version or a later one.
has_version() {
    local found
    found=$("$1" --version 2>/dev/null | grep -Eo '[0-9]+(\.[0-9]+)+' | head -n 1) &&
        printf '%s\n' "$2" "$found" | sort --version-sort --check=quiet
}

# Usage: python_tools NAME PACKAGE... Makes the environment .tools/NAME, unless it has exactly these packages.
python_tools() {
    local folder=.tools/$1
    shift
    [[ $(cat "$folder/installed" 2>/dev/null) == "$*" ]] && return
    python3 -m venv --clear "$folder"
    "$folder/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile "$@"
    echo "$*" >"$folder/installed"
}

# Debian's python3 has the venv module, but not the ensurepip that it relies on.
has_venv() {
    python3 -c 'import ensurepip' 2>/dev/null
}

# Runs `npm ci` in this folder, unless node_modules was installed from the same two files.
npm_install() {
    local record=node_modules/.installed-from
    cat package.json package-lock.json | cmp -s - "$record" && return
    step npm ci --no-audit --no-fund --prefer-offline
    cat package.json package-lock.json >"$record"
}
