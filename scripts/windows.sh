# shellcheck shell=bash disable=SC2154 # common.sh sets the variables.
# Building for Windows, for scripts/package and scripts/test-on to source after common.sh.

# Usage: build_for_windows TARGET
build_for_windows() {
    "$root/scripts/build-windows-libraries"
    "$root/scripts/build-browser-module"
    build_folder=$root/build/windows/program
    configure "$build_folder" --toolchain "$root/cmake/toolchains/windows.cmake" -DVITRINE_WERROR=ON \
        "-DCMAKE_CROSSCOMPILING_EMULATOR=$root/tests/wine/run"
    install -Dm644 -t "$build_folder/lib/vitrine/modules" "$root"/build/lib/vitrine/modules/*.wasm
    compile "$1"
}
