# Tools and libraries for building without root. docs/install.md says how to add the other three.
name: batchlab
channels:
  - conda-forge
dependencies:
  - c-compiler
  - sysroot_linux-64 >=2.34
  - make
  - pkg-config
  - glib
  - gsl
  - muparser
  - zlib
  - isa-l
