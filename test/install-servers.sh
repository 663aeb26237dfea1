#!/usr/bin/env bash
# Installs the real language servers and the real projects that `npm run test:servers` and the benchmark use.
# Needs Debian 12 (as root or with sudo), micromamba and the .NET SDK. A second run installs only what is missing.
# With --bench it also gets what only the benchmark needs, and with --heavy what only `npm run test:heavy` needs.
set -euo pipefail

tools=${HSP_TEST_TOOLS:-$HOME/.cache/hsp-test}
bench=false
heavy=false
for option in "$@"; do
  case $option in
  --bench) bench=true ;;
  --heavy) heavy=true ;;
  *) echo "Unknown option $option. Use --bench, --heavy or none." >&2 && exit 2 ;;
  esac
done
mkdir -p "$tools"/{bin,data-bin,heavy-bin,corpus}

# once NAME COMMAND...: runs the command unless it has already succeeded with these arguments.
once() {
  local stamp=$tools/.$1
  shift
  [ "$(cat "$stamp" 2>/dev/null)" = "$*" ] || { "$@" && printf '%s' "$*" >"$stamp"; }
}

debian() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  local sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

conda() {
  local prefix=$tools/$1
  shift
  micromamba "$([ -d "$prefix/conda-meta" ] && echo install || echo create)" -y -q -p "$prefix" --override-channels -c conda-forge "$@"
}

node_packages() {
  local prefix=$tools/$1
  shift
  npm install --prefix "$prefix" --no-audit --no-fund --loglevel=error "$@"
}

link() {
  for program in "$@"; do ln -sf "$program" "$tools/bin/"; done
}

# launcher SCRIPT PREFIX VARIABLE=FOLDER...: runs a program with the variables of its activated conda environment.
# A JVM that lives for a minute gains nothing from its optimising compiler.
launcher() {
  local script=$tools/$1 prefix=$tools/$2
  shift 2
  cat >"$script" <<SCRIPT
#!/bin/sh
export CONDA_PREFIX="$prefix"
export PATH="$prefix/bin:\$PATH" ${*/=/=\$CONDA_PREFIX/}
export JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx1G"
exec "$prefix/bin/${script##*/}" "\$@"
SCRIPT
  chmod +x "$script"
}

npm_project() {
  rm -rf "${tools:?}/corpus/$1"
  mkdir "$tools/corpus/$1"
  (cd "$tools/corpus" && archive=$(npm pack --silent "$1@$2") && tar -xzf "$archive" -C "$1" --strip-components=1 && rm "$archive")
}

python_project() {
  conda corpus-conda --no-deps "$1=$2"
  rm -rf "${tools:?}/corpus/$1"
  mkdir "$tools/corpus/$1"
  cp -R "$(find "$tools/corpus-conda" -maxdepth 4 -type d -name "$1" -exec test -f {}/__init__.py \; -print -quit)" "$tools/corpus/$1/"
}

from_debian() {
  debian rust-web-analyzer rust-web-src cargo-web clangd-19 fortran-language-server
  # These make a Maven repository that works offline.
  if $heavy; then debian libmaven-compiler-plugin-java libmaven-resources-plugin-java; fi
  ln -sf /usr/bin/clangd-19 "$tools/bin/clangd"
  # rust-analyzer is left to be found on PATH, behind any rustup shim. Its toolchain must be the one whose sources are installed.
  link /usr/bin/cargo /usr/bin/rustc /usr/bin/fortls
}

from_conda() {
  once conda conda conda ty=0.0.28 gopls=0.20.0 go-nocgo=1.26 ruff lua-language-server=3.17.1
  link "$tools"/conda/bin/{ty,gopls,go,ruff,lua-language-server}
  once conda-more conda conda-more deno=2.8.0 gleam=1.14.0 buf=1.66.0 shellcheck=0.11.0
  link "$tools"/conda-more/bin/{deno,gleam,buf,shellcheck}
  # These stay off PATH, since a checker's test chooses which are installed.
  once conda-checkers conda conda-checkers mypy=2.3.0 pyflakes=3.4.0
  once conda-python conda conda-python python=3.12 pytest pydantic attrs
  once conda-small conda conda-small taplo=0.10.0 marksman=2025_11_30 pyrefly=0.59.1 nushell=0.111.0
  link "$tools"/conda-small/bin/{pyrefly,nu}
  # Most tests' projects have Markdown or TOML files, and should not start servers for them.
  ln -sf "$tools/conda-small/bin/taplo" "$tools/data-bin/"
  launcher data-bin/marksman conda-small DOTNET_ROOT=lib/dotnet
  once conda-node conda conda-node nodejs=24
  if $heavy; then heavy_from_conda; fi
  once rich python_project rich 15.0.0
  if $bench; then
    once django python_project django 6.0.3
    once sympy python_project sympy 1.14.0
    once peer-conda conda peer-conda python-lsp-server=1.14.0
  fi
}

heavy_from_conda() {
  once conda-java conda conda-java jdtls=1.57.0
  for program in jdtls java javac; do launcher "heavy-bin/$program" conda-java JAVA_HOME=lib/jvm; done
  once conda-gradle conda conda-gradle --no-deps gradle=9.3.1
  once conda-kotlin conda conda-kotlin kotlin-language-server=1.3.13 openjdk=21
  # It looks for the standard library where a build would have left it.
  local library=$tools/conda-kotlin/maven/org/jetbrains/kotlin/kotlin-stdlib/2.1.0
  mkdir -p "$library"
  cp "$tools/conda-kotlin/libexec/kotlin-language-server/lib/kotlin-stdlib-2.1.0.jar" "$library/"
  launcher heavy-bin/kotlin-language-server conda-kotlin JAVA_HOME=lib/jvm MAVEN_REPOSITORY=maven
  once conda-r conda conda-r r-languageserver=0.3.17
  once conda-dart conda conda-dart dart-sdk=3.12.1
  # The package lacks this file of the SDK's, without which the server does not start.
  echo 3.12.1 >"$tools/conda-dart/version"
  ln -sf "$tools/conda-r/bin/R" "$tools/conda-dart/bin/dart" "$tools/heavy-bin/"
}

from_npm() {
  once npm node_packages npm typescript-language-server@5.3.0 typescript@5.9.3 pyright@1.1.414 \
    bash-language-server@5.8.1 yaml-language-server@1.25.0 vscode-langservers-extracted@4.10.0 \
    svelte-language-server@0.18.8 @astrojs/language-server@2.17.4 @vue/language-server@2.2.8 \
    @prisma/language-server@31.12.10 dockerfile-language-server-nodejs@0.15.0 \
    intelephense@1.18.5 graphql-language-service-cli@3.5.0 eslint@9.39.5 @biomejs/biome@2.6.12
  once npm-components node_packages npm vue@3 vue-tsc@2 svelte@5 svelte-check@4 sass@1
  link "$tools"/npm/node_modules/.bin/{vue-tsc,svelte-check,sass}
  link "$tools"/npm/node_modules/.bin/{typescript,bash,yaml,vue,prisma,vscode-{css,html,json}}-language-server
  link "$tools"/npm/node_modules/.bin/{pyright-langserver,svelteserver,astro-ls,docker-langserver,intelephense,graphql-lsp,eslint,biome}
  once rxjs npm_project rxjs 7.8.2
  if $bench; then
    once effect npm_project effect 3.17.7
    once monaco npm_project monaco-editor-core 0.52.2
    once peer node_packages peer cclsp@0.7.0
  fi
}

from_nuget() {
  [ -x "$tools/dotnet/csharp-ls" ] || dotnet tool install csharp-ls --version 0.28.0 --tool-path "$tools/dotnet"
  link "$tools/dotnet/csharp-ls"
}

jobs=()
for source in from_debian from_conda from_npm from_nuget; do
  "$source" &
  jobs+=($!)
done
for job in "${jobs[@]}"; do wait "$job"; done
echo "Servers are in $tools/bin."
