# The system's libraries. scripts/setup.sh installs them.

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_program(ESBUILD esbuild REQUIRED)

# Distributions keep LLVM's package file off the search path, where only llvm-config knows it.
find_program(LLVM_CONFIG llvm-config)
if(LLVM_CONFIG)
  execute_process(COMMAND "${LLVM_CONFIG}" --cmakedir OUTPUT_VARIABLE llvm_hint
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(LLVM REQUIRED CONFIG HINTS "${llvm_hint}")
