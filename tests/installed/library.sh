# Builds the examples as other projects would. run.sh sources this.
# shellcheck shell=bash
: "${work:?}" "${root:?}" "${build:?}"

# Each must print what the example of our own build does, down to the world's hash.
check_towers() {
    local program
    for program; do
        diff <("$build/tests/bin/example_tower") <("$program") || fail "$program differs"
    done
}

# build_consumer FOLDER CMAKE_OPTION...
build_consumer() {
    quietly cmake -S "$root/tests/installed/consumer" -B "$@"
    quietly cmake --build "$1" --parallel "$(nproc)"
    check_towers "$1"/tower-{c,cpp}-{physics,physics_shared}
}

# use_find_package PREFIX
use_find_package() {
    build_consumer "$work/find_package" -DCMAKE_PREFIX_PATH="$1" \
        -DEXAMPLES="$1/share/topple/examples"
    grep -qF "Topple_DIR:PATH=$1/" "$work/find_package/CMakeCache.txt" || fail "another was found"
}

# use_pkg_config PREFIX
use_pkg_config() {
    local examples=$1/share/topple/examples file flags
    file=$(find "$1"/lib*/{,*/}pkgconfig/topple-physics.pc -print -quit 2>/dev/null || true)
    # shellcheck disable=SC2162  # pkg-config puts a backslash before a space in a path
    read -a flags <<<"$(PKG_CONFIG_LIBDIR=${file%/*} pkg-config --cflags --libs topple-physics)"
    cc "$examples/tower.c" "${flags[@]}" -o "$work/tower-c"
    c++ "$examples/tower.cpp" "${flags[@]}" -o "$work/tower-cpp"
    LD_LIBRARY_PATH=${file%/*}/.. check_towers "$work"/tower-{c,cpp}
}

# use_add_subdirectory CLONE
# The parent has no build type, flags that would change the bits, and no pkg-config to find ENet
# and the rest with.
use_add_subdirectory() {
    local folder=$work/add_subdirectory
    build_consumer "$folder" -DTOPPLE_SOURCE="$1" -DEXAMPLES="$1/examples" \
        -DCMAKE_C_FLAGS='-ffinite-math-only -freciprocal-math -ffp-contract=fast' \
        -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON

    local commands
    commands=$(grep '"command"' "$folder/compile_commands.json")
    if grep -v 'examples/tower' <<<"$commands" | grep -v -e '-fno-fast-math -ffp-contract=off'; then
        fail "those lack the flags that determinism needs"
    fi
    if grep 'examples/tower' <<<"$commands" | grep -e '-ffp-contract=off' -e _GNU_SOURCE; then
        fail "Topple's flags reached the parent's files"
    fi
}
