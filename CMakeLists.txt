cmake_minimum_required(VERSION 3.22)
# LLVM's package file needs the C language.
project(soroprof VERSION 0.1.0 LANGUAGES C CXX)

set(SOROPROF_PROTOCOLS "23;24;25;26;27;28;29;30" CACHE STRING "The protocols whose hosts are linked in")
option(SOROPROF_FUZZ "Link the fuzzers; the flags must have clang's -fsanitize=fuzzer-no-link" OFF)
option(SOROPROF_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

include(cmake/toolchain.cmake)
include(cmake/libraries.cmake)
include(cmake/cargo.cmake)
include(cmake/embed.cmake)
include(cmake/bundle.cmake)
add_subdirectory(src)
add_subdirectory(benchmarks EXCLUDE_FROM_ALL)
add_subdirectory(fuzz EXCLUDE_FROM_ALL)
include(cmake/install.cmake)

find_package(GTest QUIET)
if(GTest_FOUND)
  enable_testing()
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
