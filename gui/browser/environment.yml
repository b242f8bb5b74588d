# The toolchain of scripts/build-browser-module.
name: vitrine-browser
channels: [conda-forge, nodefaults]
dependencies: [emscripten=4.0.9, cmake, ninja]
