# shellcheck shell=bash
# What the scripts share. Each one reads this file from the repository's root.

PATH=$PATH:/usr/sbin:$PWD/e2e/.deny/bin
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
