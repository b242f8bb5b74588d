# shellcheck shell=bash
# Builds under Clang's sanitizers, for scripts/sanitize and scripts/fuzz to source.

# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

export ASAN_OPTIONS=detect_leaks=1 UBSAN_OPTIONS=print_stacktrace=1

# Usage: build_sanitized (address | thread) TARGET...
# The fuzzers share build/address with the tests, so nothing is compiled twice.
build_sanitized() {
    local kind=$1 flags fuzzers=OFF
    shift
    if [[ $kind == address ]]; then
        flags="-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
        flags+=" \"-fsanitize-coverage-ignorelist=$root/tests/fuzz/unguided.txt\""
        fuzzers=ON
    else
        flags=-fsanitize=thread
    fi
    # Instrumented kernels take a minute to compile for each instruction set, so x86 keeps only AVX2 and the plain one.
    flags+=" \"-DVITRINE_SKIPPED_TARGETS=(HWY_AVX3|HWY_SSE4|HWY_SSSE3)\""
    install_packages "${build_packages[@]}" clang libclang-rt-dev lld llvm
    configure "$root/build/$kind" -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_CXX_FLAGS="-gline-tables-only $flags" -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld \
        -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=24 -DVITRINE_FUZZERS=$fuzzers
    cmake --build "$root/build/$kind" --parallel "$(jobs_at_once)" --target "$@"
} >&2 </dev/null
