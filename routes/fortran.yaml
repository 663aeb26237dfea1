# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Fortran
files: { "*.{f,for,f77,f90,f95,f03,f08,F,FOR,F77,F90,F95,F03,F08}": fortran }
markers: [.fortls, .fortlsrc, fpm.toml]
tokens: { comments: ["!"], quotes: ['"', "'"] }
chain: [fortls]
servers:
  fortls:
    # By default it upgrades itself when it starts.
    command: [fortls, --disable_autoupdate]
    install:
      hint: uv tool install fortls
      run: [uv, tool, install, fortls]
    # Some releases evaluate preprocessor conditions as Python, and a project's .fortls can turn upgrades back on.
    runsProjectCode: true
    # It reads every file before it answers `initialize`, and then works on one message at a time.
    ready: { kind: none }
    diagnostics: barrier
    needsSavedText: true
sample:
  symbol: total
  files:
    price.f90: |
      module price
        implicit none
      contains
        subroutine total(amount)
          integer, intent(in) :: amount
          print *, amount
        end subroutine
      end module
    cart.f90: |
      program cart
        use price
        implicit none
        call total(1)
      end program
  added:
    order.f90: |
      subroutine pay()
        use price, only: total
        call total(2)
      end subroutine
  broken:
    cart.f90: |
      program cart
        integer :: due
        integer :: due
      end program
