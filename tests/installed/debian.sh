# Checks the Debian packages, and installs them where that harms nothing. run.sh sources this.
# shellcheck shell=bash
: "${work:?}"

names=(topple topple-server topple-import libtopple-physics1 libtopple-physics-dev)
apt=(env DEBIAN_FRONTEND=noninteractive apt-get --yes -o DPkg::Lock::Timeout=120)
has_installed=false

# field PACKAGE FIELD
field() {
    dpkg-deb --field "$work/packages/$1"_*.deb "$2"
}

# expect_files PACKAGE PATH...
expect_files() {
    local listing path
    listing=$(dpkg-deb --fsys-tarfile "$work/packages/$1"_*.deb | tar --list)
    for path in "${@:2}"; do
        grep -qx "./usr/$path" <<<"$listing" || fail "$1 lacks /usr/$path"
    done
}

check_debs() {
    expect_files topple bin/topple share/man/man6/topple{,-render,-watch}.6.gz \
        share/bash-completion/completions/topple share/applications/topple.desktop \
        share/icons/hicolor/scalable/apps/topple.svg
    expect_files topple-server bin/topple-{server,bots,soak} \
        share/man/man6/topple-{server,bots,soak}.6.gz \
        share/bash-completion/completions/topple-server share/zsh/vendor-completions/_topple-server \
        share/fish/vendor_completions.d/topple-server.fish lib/systemd/system/topple-server@.service \
        share/topple/{world.conf,scene.schema.json} share/doc/topple/{README,hosting}.md
    expect_files topple-import bin/topple-import share/man/man6/topple-import.6.gz \
        share/bash-completion/completions/topple-import share/zsh/vendor-completions/_topple-import
    expect_files libtopple-physics1 'lib.*/libtopple-physics.so.1'
    expect_files libtopple-physics-dev include/topple/{physics,shapes}.h \
        'lib.*/libtopple-physics.a' share/doc/libtopple-physics-dev/library.md

    [[ $(field topple Depends) == *"topple-server (= $(field topple-server Version))"*libglfw* ]] \
        || fail "topple depends on $(field topple Depends)"
    local needs
    needs=$(field topple-server Depends)
    [[ $needs == *libcurl4*libenet*libutf8proc* && ! $needs =~ libe?gl|libx11|openal|font|assimp ]] \
        || fail "topple-server depends on $needs"
    [[ $(field topple-import Depends) == *libassimp* && $(field topple Depends) != *assimp* ]] \
        || fail "topple-import alone should depend on Assimp"
    needs=$(field libtopple-physics1 Depends)
    [[ $needs == libc6* && $needs != *,* ]] || fail "libtopple-physics1 depends on $needs"
}

unpack_debs() {
    local package
    for package in "$work"/packages/*.deb; do dpkg-deb --extract "$package" "$1"; done
}

# obstacle UNPACKED prints why the packages must not be installed here, if there is a reason.
obstacle() {
    ((EUID == 0)) || echo "this is not root"
    local name path
    for name in "${names[@]}"; do
        if dpkg --status "$name" &>/dev/null; then echo "dpkg knows $name"; fi
    done
    while IFS= read -r path; do
        if [[ -e $path || -L $path ]]; then echo "$path exists"; fi
    done < <(find "$1" ! -type d -printf '/%P\n')
    # Removing the server would stop them.
    if [[ -d /run/systemd/system && $(systemctl list-units --quiet 'topple-server@*') ]]; then
        echo "worlds are running"
    fi
}

install_debs() {
    has_installed=true
    quietly "${apt[@]}" install --no-install-recommends --no-remove "$work"/packages/*.deb
}

remove_debs() {
    if $has_installed; then quietly dpkg --purge "${names[@]}"; fi
    has_installed=false
}

# check_desktop_and_unit PREFIX
check_desktop_and_unit() {
    desktop-file-validate "$1/share/applications/topple.desktop"

    local units=$work/units complaints
    mkdir "$units"
    cp "$1/lib/systemd/system/topple-server@.service" "$units"
    if [[ $1 != /usr ]]; then
        sed -i "s|^ExecStart=topple-server|ExecStart=\"$1/bin/topple-server\"|" "$units"/*.service
    fi
    # It exits with 0 after most complaints.
    if ! complaints=$(systemd-analyze verify --man=no "$units/topple-server@keep.service" 2>&1) \
        || [[ $complaints == *topple* ]]; then
        fail "the unit: $complaints"
    fi
}
