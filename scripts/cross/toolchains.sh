# Source this. Each function installs what is missing, and sets up the shell that calls it.
# Where rustup has no standard library to give, conda-forge's is used.
cross=${XDG_CACHE_HOME:-$HOME/.cache}/rekindle-cross
cross_scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
web=wasm32-unknown-unknown
windows=x86_64-pc-windows-gnu
msvc=x86_64-pc-windows-msvc

use_packages() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  ((EUID == 0)) || { echo "This needs more packages: sudo apt-get install $*" >&2; return 1; }
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

has_target() { [ -d "$(rustc --print target-libdir --target "$1")" ]; }

# Into the folder of that name, for that target.
from_conda() {
  command -v micromamba >/dev/null || { echo "This needs Rust's standard library: rustup target add $2" >&2; return 1; }
  micromamba create --quiet --yes --prefix "$cross/$1" --channel conda-forge --no-deps "${@:3}"
}

use_web() {
  has_target $web && return
  if [ ! -d "$cross/web" ]; then
    rustup target add $web 2>/dev/null && return
    # conda-forge has none for 1.95.
    local packages=(rust "rust-std-$(rustc --print host-tuple)" "rust-std-$web")
    from_conda web $web "${packages[@]/%/=1.96.0}"
  fi
  PATH=$cross/web/bin:$PATH
}

# Enough to check code, and not to link it.
use_msvc() {
  has_target $msvc && return
  if [ ! -d "$cross/msvc-std" ]; then
    rustup target add $msvc 2>/dev/null && return
    from_conda msvc-std $msvc "rust-std-$msvc=$(rustc --version | cut -d' ' -f2)"
  fi
  export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS=--sysroot=$cross/msvc-std
}

use_windows() {
  use_packages gcc-mingw-w64-x86-64-win32
  has_target $windows && return
  local lib=$cross/sysroot/lib/rustlib/$windows/lib
  if [ ! -e "$lib/rsend.o" ]; then
    rustup target add $windows 2>/dev/null && return
    # conda-forge has none for this target, but it has the sources.
    local version source=$cross/source/lib/rustlib/src/rust/library
    version=$(rustc --version | cut -d' ' -f2)
    [ -d "$source" ] || from_conda source $windows "rust-src=$version"
    mkdir -p "$lib"
    RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Zforce-unstable-if-unmarked -Cembed-bitcode=yes -Awarnings" \
      cargo build --locked --release --target $windows --target-dir "$cross/std-build" \
      --manifest-path "$source/sysroot/Cargo.toml" --features backtrace,panic-unwind
    cp "$cross"/std-build/$windows/release/deps/*.{rlib,rmeta} "$lib"
    for name in rsbegin rsend; do
      RUSTC_BOOTSTRAP=1 rustc -Awarnings --target $windows --emit=obj -o "$lib/$name.o" "$source/rtstartup/$name.rs"
    done
  fi
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS=--sysroot=$cross/sysroot
}

# Programs under Wine find a `cargo.exe`, which has this system's cargo build for Windows.
use_wine() {
  use_windows
  use_packages wine wine64 python3 xvfb xdotool imagemagick libasound2 libgl1 libglx-mesa0 libgl1-mesa-dri
  export WINEPREFIX=$cross/wine WINEPATH=Z:$cross/bin WINEDEBUG=-all LC_ALL=C.UTF-8
  export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d"
  mkdir -p "$cross/bin"
  x86_64-w64-mingw32-gcc -shared -O2 -o "$cross/bin/bcryptprimitives.dll" "$cross_scripts/bcryptprimitives.c" -ladvapi32
  rustc ${CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS-} --target $windows --edition 2024 -O "$cross_scripts/cargo-shim.rs" -o "$cross/bin/cargo.exe"
  cp "$cross_scripts/cargo-bridge.py" "$cross/bin"
  [ -d "$WINEPREFIX" ] || DISPLAY= wine wineboot -i
}

# Enough to link a library for Microsoft's target, with its `.pdb`. MinGW's files stand in for those of Microsoft's SDK.
use_msvc_linker() {
  use_msvc
  use_packages gcc-mingw-w64-x86-64-win32
  local folder=$cross/msvc-libs mingw=/usr/x86_64-w64-mingw32/lib name
  mkdir -p "$folder"
  for name in advapi32 bcrypt dbghelp kernel32 msvcrt ntdll userenv ws2_32; do
    cp $mingw/lib$name.a "$folder/$name.lib"
  done
  cp $mingw/{dllcrt2.o,libmingw32.a,libmingwex.a} "$(x86_64-w64-mingw32-gcc -print-libgcc-file-name)" "$folder"
  x86_64-w64-mingw32-as -o "$folder/runtime.o" "$cross_scripts/msvc-runtime.s"
  x86_64-w64-mingw32-dlltool --input-def "$cross_scripts/msvc-runtime.def" --output-lib "$folder/runtime.lib"
  local flags=(-lldmingw "/libpath:$folder" /entry:DllMainCRTStartup /alternatename:__image_base__=__ImageBase
    dllcrt2.o runtime.o runtime.lib libmingw32.a libmingwex.a libgcc.a)
  export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=rust-lld
  export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS+=" ${flags[*]/#/-Clink-arg=}"
}
