# The compiler and libraries for any Linux or macOS, without root. See docs/install.md.
# scripts/common.sh adds dcmtk, except for Apple silicon, where conda-forge has none.
name: vitrine
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake
  - cxx-compiler >=2.0 # On macOS, earlier ones have a libc++ without std::jthread.
  - ninja
  - pkg-config
  - eigen >=3.4
  - ffmpeg >=5.1
  - giflib
  - git # It fetches libcsv, which conda-forge does not have.
  - icu
  - lcms2
  - libexif
  - libheif
  - libhwy >=1.0
  - libjpeg-turbo
  - libopencv
  - libsentencepiece
  - libtiff
  - libzip
  - nlohmann_json
  - openjpeg
  - qt6-main >=6.8
  - zlib
  # For the tests.
  - librsvg
  - poppler
