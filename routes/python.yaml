# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Python
files: { "*.py": python, "*.pyi": python }
markers: [pyproject.toml, setup.py, setup.cfg, pyrightconfig.json, ty.toml, requirements.txt, Pipfile, .venv]
# Both servers leave overrides in subclasses, and the calls to them, out of a method's references.
overrides: true
libraries: { folders: [__pycache__, site-packages], markers: [pyvenv.cfg] }
localBins: [.venv/bin, .venv/Scripts, venv/bin, venv/Scripts]
commands:
  build: [mypy, pyright, basedpyright, ty check, python -m build, uv build]
  test: [pytest, tox, nox, python -m pytest, python -m unittest, python3 -m pytest, python3 -m unittest, uv run pytest]
missingImports: [unresolved-import, reportMissingImports]
warmup: { globs: ["**/*.py", "**/*.pyi"] }
grammar:
  name: python
  imports: [import_statement, import_from_statement]
  exportLists: [__all__]
chain: [ty, basedpyright]
prefer: { workspace/willRenameFiles: basedpyright }
servers:
  ty:
    command: [ty, server]
    install: { hint: uv tool install ty, run: [uv, tool, install, ty] }
    keyEnv: [VIRTUAL_ENV, CONDA_PREFIX, PYTHONPATH]
    ready: { kind: none }
    changes: notify
    diagnostics: pull
    restartOn: [pyproject.toml, ty.toml]
  basedpyright:
    command: [basedpyright-langserver, --stdio]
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
    settings:
      # Its own default level reports thousands of warnings on ordinary code. A project's config wins over this.
      basedpyright: { analysis: { typeCheckingMode: standard } }
