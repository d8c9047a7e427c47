# The system's libraries. scripts/setup.sh installs them.

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_program(ESBUILD esbuild REQUIRED)

# The host allocates for nearly every value, and this allocator saves a fifth of all the time.
# The sanitizers bring their own.
add_library(allocator INTERFACE)
find_library(MIMALLOC mimalloc)
if(MIMALLOC AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT SOROPROF_FUZZ)
  target_link_libraries(allocator INTERFACE -Wl,--push-state,--no-as-needed "${MIMALLOC}" -Wl,--pop-state)
endif()

# Distributions keep LLVM's package file off the search path, where only llvm-config knows it.
find_program(LLVM_CONFIG llvm-config)
if(LLVM_CONFIG)
  execute_process(COMMAND "${LLVM_CONFIG}" --cmakedir OUTPUT_VARIABLE llvm_hint
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(LLVM REQUIRED CONFIG HINTS "${llvm_hint}")
