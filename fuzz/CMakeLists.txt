# One libFuzzer program for each parser that we wrote. scripts/fuzz.sh runs them.

add_custom_target(fuzzers)
file(GLOB targets CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*.cpp")
list(TRANSFORM targets REPLACE "\\.cpp$" "")
foreach(target IN LISTS targets)
  if(SOROPROF_FUZZ)
    add_executable(fuzz-${target} ${target}.cpp)
    target_link_options(fuzz-${target} PRIVATE -fsanitize=fuzzer)
  else()
    # Only compiled, so that they are linted and keep up with the code.
    add_library(fuzz-${target} OBJECT ${target}.cpp)
  endif()
  target_link_libraries(fuzz-${target} PRIVATE workload capture reports analysis)
  add_dependencies(fuzzers fuzz-${target})
endforeach()

# Their libraries would bring in the whole product.
target_sources(fuzz-editor PRIVATE ../src/lsp/connection.cpp ../src/lsp/document.cpp
                                   ../src/lsp/costs/contract_functions.cpp)
target_link_libraries(fuzz-editor PRIVATE system::libevent)
