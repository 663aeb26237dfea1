# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Perl
files: { "*.{pl,pm,psgi}": perl, "t/**/*.t": perl, "#!perl*": perl }
markers: [cpanfile, Makefile.PL, Build.PL, dist.ini]
conventions: { sigils: "$@%&" }
chain: [perlnavigator]
servers:
  perlnavigator:
    command: [perlnavigator, --stdio]
    install:
      hint: npm install -g perlnavigator-server
      run: [npm, install, -g, perlnavigator-server]
    # It checks a file with perl -c, which runs BEGIN blocks and imports.
    runsProjectCode: true
    keyEnv: [PERL5LIB]
