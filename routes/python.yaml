# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Python
files: { "*.py": python, "*.pyi": python, "#!python*": python, "#!pypy*": python, "#!uv": python }
markers: [pyproject.toml, setup.py, setup.cfg, pyrightconfig.json, ty.toml, requirements.txt, Pipfile, .venv]
conventions:
  entryNames: [__init__]
  specialMethods: ^__\w+__$
  constructors: [__init__, __new__, __post_init__]
  aliasKeyword: as
  declares: '^(?:(?:async +)?def|class|type) +([\p{L}_][\p{L}\p{N}_]*)|^([\p{L}_][\p{L}\p{N}_]*) *(?::[^=\n]+)?=(?!=)'
  public: "^(?!(async +)?(def +|class +)?_)"
  labels: { type: '(?<=^[ \t]*type +)|\w+: *(\w+\.)?TypeAlias\b' }
# Both servers leave overrides in subclasses, and the calls to them, out of a method's references.
overrides: true
libraries: { folders: [__pycache__, site-packages], markers: [pyvenv.cfg] }
localBins: [.venv/bin, .venv/Scripts, venv/bin, venv/Scripts, "${library}/bin", "${library}/Scripts"]
commands:
  build: [mypy, pyright, basedpyright, ty check, python -m build, uv build]
  test: [pytest, tox, nox, python -m pytest, python -m unittest, python3 -m pytest, python3 -m unittest, uv run pytest]
# ty reports a crash in its check of a file as an error in that file, in place of the real ones.
uncheckedCodes: [panic]
missingImports: [unresolved-import, reportMissingImports]
warmup: { globs: ["**/*.py", "**/*.pyi"] }
tests:
  files: ["**/test_*.py", "**/*_test.py", "**/tests.py"]
  support: ["**/tests/**", "test/**", "testing/**", "**/conftest.py"]
  contains: '^(async )?def test|^class \w+\(.*TestCase\b'
  inline:
    { contains: ">>> ", when: { file: "{pyproject.toml,setup.cfg,tox.ini,pytest.ini}", contains: doctest-modules } }
  setup: [conftest.py, runtests.py, sitecustomize.py]
  # Django finds views, commands and signal handlers by its settings.
  opaque: '\b(subprocess\.(run|call|check_\w+|Popen)|sys\.executable|walk_packages|iter_modules|runpy|spec_from_file_location|entry_points|pytester|django\.test|rest_framework\.test|django_db)\b|\b(import_module|__import__)\(\s*[^\s"'']'
  runners:
    - { when: { file: runtests.py, contains: test_labels }, command: "python runtests.py ${modules}" }
    - { when: { file: uv.lock, contains: '"pytest"' }, command: "uv run pytest ${paths}" }
    - { when: { file: poetry.lock, contains: '"pytest"' }, command: "poetry run pytest ${paths}" }
    - {
        when: { file: "{pyproject.toml,setup.cfg,tox.ini,pytest.ini}", contains: pytest },
        command: "python -m pytest ${paths}",
      }
    - { when: { file: manage.py }, command: "python manage.py test ${modules}" }
    - { when: { file: "{pyproject.toml,setup.py,setup.cfg}" }, command: "python -m pytest ${paths}" }
    - { command: "python -m pytest ${paths}" }
grammar:
  name: python
  lineComment: "#"
  imports: [import_statement, import_from_statement]
  exportLists: [__all__]
# To use pyright or pyrefly, put it in the chain.
chain: [ty, basedpyright]
linters: [ruff]
prefer: { workspace/willRenameFiles: basedpyright }
servers:
  ty:
    command: [ty, server]
    anyWorkingFolder: true
    install: { hint: uv tool install ty, run: [uv, tool, install, ty] }
    keyEnv: [VIRTUAL_ENV, CONDA_PREFIX, PYTHONPATH]
    ready: { kind: none }
    changes: notify
    diagnostics: pull
    restartOn: [pyproject.toml, ty.toml]
    # A change can deadlock it while it lists the project's files, or leave a request failing until the next change.
    locksUp: true
    workspaceFolders: true
    # It gives a change only to the root that holds the file, although others import that.
    outsideChanges: through-root
  basedpyright:
    command: [basedpyright-langserver, --stdio]
    anyWorkingFolder: true
    bundled: [basedpyright/langserver.index.js]
    install: { hint: it ships with HSP; reinstall HSP to restore it }
    keyEnv: [VIRTUAL_ENV, CONDA_PREFIX, PYTHONPATH]
    # Until this line it answers from the open file alone, with no error.
    ready: { kind: log, pattern: 'Found \d+ source files?|No source files' }
    # A file that is only announced stays unknown for a few tenths of a second.
    changes: open
    diagnostics: pull
    # It reloads its configuration on a timer, with no signal to wait for.
    restartOn: [pyproject.toml, pyrightconfig.json]
    # It takes files outside its root for a library's, and looks at those again only on a slow timer.
    outsideChanges: resend
    settings:
      # Its own default level reports thousands of warnings on ordinary code. A project's config wins over this.
      basedpyright: { analysis: { typeCheckingMode: standard } }
  pyright:
    command: [pyright-langserver, --stdio]
    install: { hint: npm install -g pyright, run: [npm, install, -g, pyright] }
    keyEnv: [VIRTUAL_ENV, CONDA_PREFIX, PYTHONPATH]
    # It behaves as basedpyright, its fork, does.
    ready: { kind: log, pattern: 'Found \d+ source files?|No source files' }
    changes: open
    diagnostics: pull
    restartOn: [pyproject.toml, pyrightconfig.json]
    outsideChanges: resend
  pyrefly:
    command: [pyrefly, lsp, --indexing-mode, lazy-blocking]
    install: { hint: uv tool install pyrefly, run: [uv, tool, install, pyrefly] }
    # It runs the interpreter that it finds in the project, or that the project's configuration names.
    runsProjectCode: true
    keyEnv: [VIRTUAL_ENV, CONDA_PREFIX, PYTHONPATH]
    diagnostics: pull
    # An import leads to the file on disk, even if that is open.
    needsSavedText: true
    restartOn: [pyproject.toml, pyrefly.toml]
    # It takes those in some time later, with no signal.
    outsideChanges: restart
    # By default it reports no type errors in a project that has no configuration for it.
    initializationOptions: &pyrefly { pyrefly: { displayTypeErrors: force-on } }
    settings: { python: *pyrefly }
  ruff:
    command: [ruff, server]
    install: &ruff { hint: uv tool install ruff, run: [uv, tool, install, ruff] }
    when: [{ file: ruff.toml }, { file: .ruff.toml }, { file: pyproject.toml, contains: "[tool.ruff" }]
    ready: { kind: none }
    changes: notify
    diagnostics: pull
    restartOn: ["**/{pyproject,ruff,.ruff}.toml"]
checkers:
  mypy:
    command: [mypy, --show-column-numbers, --show-absolute-path, --no-pretty, "--cache-dir=${cache}/mypy"]
    args: ["${files}"]
    install: { hint: uv tool install mypy, run: [uv, tool, install, mypy] }
    # It imports the plugins that the project's configuration names.
    needsTrust: true
    pattern: '^(?<file>.+?):(?<line>\d+):(?:(?<column>\d+):)? (?<severity>error|warning): (?<message>.+?)(?:  \[(?<code>[\w-]+)\])?$'
    # A syntax error gives 2.
    exitCodes: [0, 1, 2]
    checks: everything
  ruff-check:
    # Only the rules for code that cannot run. Where a project configures ruff, its server adds the rest.
    command:
      [ruff, check, --isolated, --no-cache, --output-format=concise, --target-version=py313, "--select=E9,F63,F7,F82"]
    args: ["${files}"]
    stdinArgs: ["--stdin-filename=${file}", "-"]
    install: *ruff
    pattern: '^(?<file>.+?):(?<line>\d+):(?<column>\d+): (?<code>[\w-]+):? (?<message>.+)$'
    checks: lint
  pyflakes:
    command: [pyflakes]
    args: ["${files}"]
    stdinArgs: []
    install: { hint: uv tool install pyflakes, run: [uv, tool, install, pyflakes] }
    # An empty or relative entry would have it import modules from the project.
    untrusted: { env: { PYTHONPATH: "" } }
    pattern: '^(?<file>.+?):(?<line>\d+):(?<column>\d+):? (?<message>.+)$'
    severity: warning
    errors: "^undefined name|syntax|never closed|^expected|^unexpected|^unindent|^unmatched|^unterminated|does not match|outside"
    checks: lint
    unless: [ruff-check]
  python-syntax:
    # With -I it imports nothing from the project, and compile() runs nothing.
    command:
      - python3
      - -I
      - -c
      - |
        import sys
        try: compile(sys.stdin.buffer.read().decode(), "text", "exec")
        except SyntaxError as error: print(f"{error.lineno or 1}:{error.offset or 1}: {error.msg}")
    stdinArgs: []
    pattern: '^(?<line>\d+):(?<column>\d+): (?<message>.+)$'
    exitCodes: [0]
    checks: syntax
    unless: [ruff-check, pyflakes]
sample:
  symbol: total
  files:
    pyproject.toml: |
      [project]
      name = "sample"
      version = "1"
    price.py: |
      def total(amount: int) -> int:
          return amount
    cart.py: |
      from price import total

      due = total(1)
  added:
    order.py: |
      import price

      paid = price.total(2)
  broken:
    cart.py: |
      due: int = missing
