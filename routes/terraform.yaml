# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Terraform
kind: data
files: { "*.tf": terraform, "*.tfvars": terraform-vars }
markers: [.terraform.lock.hcl, .terraform]
# One server indexes every module below its root.
root: repository
wordCharacters: "-"
libraries: { folders: [.terraform] }
chain: [terraform-ls]
servers:
  terraform-ls:
    command: [terraform-ls, serve]
    versionArgs: [-v]
    install:
      hint: brew install hashicorp/tap/terraform-ls
      run: [brew, install, hashicorp/tap/terraform-ls]
    # It reads schemas by running the providers in the project's .terraform folder.
    runsProjectCode: true
    # This turns off Terraform's update check.
    env: { CHECKPOINT_DISABLE: "1" }
