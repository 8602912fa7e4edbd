#!/usr/bin/env bash
# Builds the commands for Windows, and runs a Python script on them under Wine: wine.sh SCRIPT [ARGUMENTS]
# The script is given the folder that holds the commands, and then the arguments.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=${XDG_CACHE_HOME:-$HOME/.cache}/answerkey-ci/windows
target=x86_64-pc-windows-gnu
built=${CARGO_TARGET_DIR:-$PWD/target}/windows

for tool in wine x86_64-w64-mingw32-gcc micromamba; do
    if ! command -v "$tool" > /dev/null; then
        echo "$tool is not installed. Install micromamba, and run: apt install wine wine64 gcc-mingw-w64-x86-64-win32" >&2
        exit 2
    fi
done

# install FOLDER ARGUMENTS installs packages from conda-forge, unless they are there already.
install() {
    [ -d "$tools/$1/conda-meta" ] || micromamba create -qy -p "$tools/$1" -c conda-forge "${@:2}" > /dev/null
}
install rust 'rust>=1.95' rust-src
install python --platform win-64 python
install java --platform win-64 openjdk=21
install gcc --platform win-64 m2w64-gcc

# conda-forge has no standard library for this target, so it is built too.
PATH="$tools/rust/bin:$PATH" RUSTC_BOOTSTRAP=1 cargo build --locked --bins -Zbuild-std --target "$target" --target-dir "$built"

export WINEPREFIX=$tools/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
if [ ! -d "$WINEPREFIX" ]; then
    WINEDLLOVERRIDES='mscoree,mshtml=' wine winecfg -v win10
    # Rust gets its entropy from this library, which Wine 8 lacks.
    library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [ -f "$library" ] || x86_64-w64-mingw32-gcc -shared -x c -o "$library" - -ladvapi32 << 'END'
unsigned char SystemFunction036(void *bytes, unsigned long count);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }
END
fi

# Java is left off the PATH, as its installers often leave it.
export WINEPATH="Z:$tools/python;Z:$tools/gcc/Library/mingw-w64/bin"
mkdir -p "$WINEPREFIX/drive_c/Program Files/Java"
ln -sfn "$tools/java/Library/lib/jvm" "$WINEPREFIX/drive_c/Program Files/Java/jdk-21"
# Wine would pass these on, and they name the tools of Linux.
unset JAVA_HOME PYENV_ROOT
# Wine's own processes may outlive the script. Its output goes through a file, so that they hold no pipe of the caller's open.
: > "$built/output"
wine python -B -u -X utf8 "$1" "$built/$target/debug" "${@:2}" < /dev/null &> >(exec cat &>> "$built/output") &
script=$!
tail --pid="$script" --lines=+1 --follow "$built/output"
wait "$script"
