# The system's libraries. scripts/setup/ installs them. Cargo builds the others: see bridge/library.

# A package needs no shared library but the C library, so static ones are taken where there are any.
list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_link_options(-static-libstdc++ -static-libgcc)
endif()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)
find_program(ESBUILD esbuild REQUIRED)

# Makes the target system::NAME. Each of LIBRARIES may give other names for itself after a `|`.
function(add_system_library name)
  cmake_parse_arguments(arg "" "HEADER" "LIBRARIES;USES" ${ARGN})
  add_library(system::${name} INTERFACE IMPORTED GLOBAL)
  find_path(${name}_headers ${arg_HEADER} REQUIRED)
  target_include_directories(system::${name} INTERFACE "${${name}_headers}")
  foreach(library IN LISTS arg_LIBRARIES)
    string(REPLACE "|" ";" names "${library}")
    list(GET names 0 first)
    find_library(${first}_library NAMES ${names} REQUIRED)
    target_link_libraries(system::${name} INTERFACE "${${first}_library}")
  endforeach()
  target_link_libraries(system::${name} INTERFACE ${arg_USES})
endfunction()

add_system_library(fmt HEADER fmt/format.h)
find_library(static_fmt libfmt.a)
if(static_fmt)
  target_link_libraries(system::fmt INTERFACE "${static_fmt}")
  target_compile_definitions(system::fmt INTERFACE SOROPROF_HAS_STATIC_FMT)
endif()
add_system_library(zlib HEADER zlib.h LIBRARIES z)
add_system_library(zstd HEADER zstd.h LIBRARIES zstd)
add_system_library(openssl HEADER openssl/evp.h LIBRARIES ssl crypto USES system::zlib system::zstd)
add_system_library(sqlite HEADER sqlite3.h LIBRARIES sqlite3)
add_system_library(libevent HEADER event2/http.h LIBRARIES event_extra event_core)
# Only the wide-character build draws UTF-8. Homebrew's has terminfo in the same library.
add_system_library(curses HEADER curses.h LIBRARIES ncursesw "tinfo|ncursesw")

# LLVM's own CMake files fail unless all of its tools are installed, and ask for shared libraries.
find_program(LLVM_CONFIG llvm-config REQUIRED)
execute_process(COMMAND "${LLVM_CONFIG}" --includedir OUTPUT_VARIABLE llvm_headers
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${LLVM_CONFIG}" --link-static --libfiles debuginfodwarf
                OUTPUT_VARIABLE llvm_files COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_files UNIX_COMMAND "${llvm_files}")
add_library(system::llvm INTERFACE IMPORTED GLOBAL)
target_include_directories(system::llvm INTERFACE "${llvm_headers}")
# CMake keeps the order of files only among other files, so what LLVM needs is named by file too.
target_link_libraries(system::llvm INTERFACE ${llvm_files} "${tinfo_library}" "${z_library}" "${zstd_library}")
