# shellcheck shell=bash
# Sourced by the scripts that need programs other than Rust. `need PROGRAM...` takes each from PATH or installs it.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/buildlog-lsp/tools
PATH=$PATH:$tools/bin

is_usable() {
    command -v "$1" >/dev/null || return 1
    [ "$1" != nvim ] || nvim --clean --headless -c 'if has("nvim-0.11") | quit | else | cquit | endif'
}

need() {
    local program debian=() conda=()
    for program; do
        is_usable "$program" && continue
        case $program in
        chromium) debian+=(chromium fonts-dejavu-core) ;;
        luacheck) debian+=(lua-check) ;;
        xz) debian+=(xz-utils) ;;
        gzip | shellcheck | tmux | unzip | zstd) debian+=("$program") ;;
        /usr/bin/time) debian+=(time) ;;
        hx) conda+=(helix) ;;
        node | npm) conda+=(nodejs) ;;
        rg) conda+=(ripgrep) ;;
        *) conda+=("$program") ;;
        esac
    done
    [ ${#debian[@]} = 0 ] || install_from_debian "${debian[@]}"
    [ ${#conda[@]} = 0 ] || install_from_conda "${conda[@]}"
    # A Neovim that is too old would hide the one just installed.
    if [[ " $* " = *" nvim "* ]] && ! is_usable nvim; then PATH=$tools/bin:$PATH; fi
}

install_from_debian() {
    command -v apt-get >/dev/null || cannot_install "apt-get" "$@"
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update --quiet >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends "$@" >&2
}

install_from_conda() {
    command -v micromamba >/dev/null || cannot_install "micromamba" "$@"
    local verb=create
    [ ! -d "$tools/conda-meta" ] || verb=install
    micromamba "$verb" --quiet --yes --prefix "$tools" --override-channels --channel conda-forge "$@" >&2
}

cannot_install() {
    echo "error: put these on PATH, or $1 to install them with: ${*:2}" >&2
    exit 2
}
