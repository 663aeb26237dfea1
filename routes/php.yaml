# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: PHP
files: { "*.{php,phtml}": php, "#!php*": php }
markers: [composer.json, .phpactor.json, .phpactor.yml]
conventions: { separators: ["\\"], sigils: $, specialMethods: ^__\w+$, aliasKeyword: as }
root: outermost
grammar:
  name: php
  imports: [namespace_use_declaration]
chain: [intelephense, phpactor]
servers:
  # Without a licence key it offers no rename, implementations or type definitions; phpactor then answers those.
  intelephense:
    command: [intelephense, --stdio]
    install:
      hint: npm install -g intelephense
      run: [npm, install, -g, intelephense]
    # It answers with empty lists until indexing has ended, and announces that work only after the first answers.
    ready: { kind: progress, pattern: indexing }
    initializationOptions: { storagePath: "${cache}" }
    settings:
      intelephense: { telemetry: { enabled: false } }
  phpactor:
    command: [phpactor, language-server]
    install: { hint: "put phpactor.phar from Phpactor's releases on PATH as phpactor" }
    # It loads the project's Composer autoloader.
    runsProjectCode: true
sample:
  symbol: total
  files:
    composer.json: |
      {}
    price.php: |
      <?php
      function total(int $amount): int { return $amount; }
    cart.php: |
      <?php
      echo total(1);
  added:
    order.php: |
      <?php
      echo total(2);
  broken:
    cart.php: |
      <?php
      echo missing(1;
