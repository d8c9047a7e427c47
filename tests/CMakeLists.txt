# One test program. Its folders mirror src/, and cli/ drives the real executable.

add_executable(soroprof-tests)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*.cpp")
target_sources(soroprof-tests PRIVATE ${sources})
# A unit for each folder, so that a change to one test is quick to try.
set_property(TARGET soroprof-tests PROPERTY UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "(/[^/]*|\\.cpp)$" "" folder "${source}")
  string(MAKE_C_IDENTIFIER "${folder}" folder)
  set_property(SOURCE "${source}" PROPERTY UNITY_GROUP ${folder})
endforeach()
target_precompile_headers(soroprof-tests PRIVATE <gmock/gmock.h> <nlohmann/json.hpp> <fmt/format.h> <filesystem>)
target_include_directories(soroprof-tests PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
# GoogleTest is named and not looked for, so that building the product never depends on it.
target_link_libraries(soroprof-tests PRIVATE product gmock gtest)
# Tests are quick to run and slow to compile.
target_compile_options(soroprof-tests PRIVATE -O0)
# On its own, so that only this file differs from one checkout to the next.
set_source_files_properties(support/checkout.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_DEFINITIONS SOROPROF_SOURCE="${PROJECT_SOURCE_DIR}")

add_cargo_build(contracts FOLDERS tests/contracts OUTPUT "${rust_output}/contracts/hot.wasm")
set(ledgers "${PROJECT_BINARY_DIR}/ledgers")
add_custom_command(
  OUTPUT "${ledgers}/streams/expected.tsv"
  COMMAND soroprof-tests --make-ledgers "${ledgers}"
  DEPENDS soroprof-tests hosts cargo-contracts "${rust_output}/contracts/hot.wasm"
  COMMENT "Making the tests' ledgers" VERBATIM)
add_custom_target(tests DEPENDS soroprof "${ledgers}/streams/expected.tsv")
