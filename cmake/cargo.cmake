# The parts written in Rust: the bridge, soroprof-discover and the demo's contract.
# scripts/cargo.sh builds each and copies the result here, so that Cargo's own output can stay in
# the user's cache, where every checkout finds the hosts already compiled.

set(SOROPROF_CARGO "${PROJECT_SOURCE_DIR}/scripts/cargo.sh" CACHE FILEPATH
    "What builds the Rust parts; `true` if they have been put in the build folder already")
set(rust_output "${PROJECT_BINARY_DIR}/rust")
string(REPLACE ";" "," protocol_list "${SOROPROF_PROTOCOLS}")

function(add_cargo_build part)
  cmake_parse_arguments(arg "" "" "OUTPUT;FOLDERS" ${ARGN})
  set(patterns "")
  foreach(folder IN LISTS arg_FOLDERS)
    list(APPEND patterns "${folder}/*.rs" "${folder}/Cargo.*")
  endforeach()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/target/")
  add_custom_command(
    OUTPUT ${arg_OUTPUT}
    COMMAND "${SOROPROF_CARGO}" ${part} "${PROJECT_BINARY_DIR}" ${protocol_list}
    DEPENDS ${sources} "${PROJECT_SOURCE_DIR}/scripts/cargo.sh"
    COMMENT "Building the ${part} with Cargo"
    USES_TERMINAL VERBATIM)
  add_custom_target(cargo_${part} DEPENDS ${arg_OUTPUT})
endfunction()

add_cargo_build(bridge FOLDERS "${PROJECT_SOURCE_DIR}/bridge"
  OUTPUT "${rust_output}/libsoroprof_bridge.a" "${rust_output}/include/bridge/hosts.h"
         "${rust_output}/include/bridge/xdr.h" "${rust_output}/include/rust/cxx.h")
add_cargo_build(discoverer FOLDERS "${PROJECT_SOURCE_DIR}/bridge"
  OUTPUT "${PROJECT_BINARY_DIR}/soroprof-discover")
add_cargo_build(demo FOLDERS "${PROJECT_SOURCE_DIR}/examples/payroll"
  OUTPUT "${rust_output}/payroll.wasm")

file(MAKE_DIRECTORY "${rust_output}/include")
add_library(bridge STATIC IMPORTED GLOBAL)
set_target_properties(bridge PROPERTIES IMPORTED_LOCATION "${rust_output}/libsoroprof_bridge.a")
target_include_directories(bridge INTERFACE "${rust_output}/include")
target_link_libraries(bridge INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(bridge cargo_bridge)
