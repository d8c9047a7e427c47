# The parts written in Rust. scripts/build/cargo.sh builds each and copies the result here, so that
# Cargo's own output can stay in the user's cache, where every checkout finds it.

set(cargo_script "${PROJECT_SOURCE_DIR}/scripts/build/cargo.sh")
set(rust_output "${PROJECT_BINARY_DIR}/rust")
# Cargo locks its folder, so a second one would only hold up a compiler.
set_property(GLOBAL APPEND PROPERTY JOB_POOLS cargo=1)

function(find_rust_sources result)
  set(patterns "")
  foreach(folder IN LISTS ARGN)
    list(APPEND patterns "${PROJECT_SOURCE_DIR}/${folder}/*.rs" "${PROJECT_SOURCE_DIR}/${folder}/Cargo.*")
  endforeach()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/target/")
  set(${result} ${sources} "${cargo_script}" PARENT_SCOPE)
endfunction()

# Makes the target cargo-PART, from the sources in FOLDERS of the checkout.
function(add_cargo_build part)
  cmake_parse_arguments(arg "" "" "OUTPUT;FOLDERS;DEPENDS" ${ARGN})
  find_rust_sources(sources ${arg_FOLDERS})
  add_custom_command(
    OUTPUT ${arg_OUTPUT}
    COMMAND "${cargo_script}" ${part} "${PROJECT_BINARY_DIR}"
    DEPENDS ${sources} ${arg_DEPENDS}
    COMMENT "Cargo: ${part}"
    JOB_POOL cargo VERBATIM)
  add_custom_target(cargo-${part} DEPENDS ${arg_OUTPUT})
endfunction()

add_cargo_build(bridge FOLDERS bridge
  OUTPUT "${rust_output}/libsoroprof_bridge.a" "${rust_output}/include/bridge/library.h"
         "${rust_output}/include/bridge/syntax.h" "${rust_output}/include/bridge/xdr.h"
         "${rust_output}/include/rust/cxx.h")
add_cargo_build(demo FOLDERS examples/payroll OUTPUT "${rust_output}/payroll.wasm")

file(MAKE_DIRECTORY "${rust_output}/include")
add_library(bridge STATIC IMPORTED GLOBAL)
set_target_properties(bridge PROPERTIES IMPORTED_LOCATION "${rust_output}/libsoroprof_bridge.a")
target_include_directories(bridge INTERFACE "${rust_output}/include")
target_link_libraries(bridge INTERFACE system::openssl Threads::Threads ${CMAKE_DL_LIBS})
if(APPLE)
  foreach(framework CoreFoundation CoreServices Security SystemConfiguration)
    target_link_libraries(bridge INTERFACE "-framework ${framework}")
  endforeach()
endif()
add_dependencies(bridge cargo-bridge)

# The sanitizers bring their own allocator.
add_library(allocator INTERFACE)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT SOROPROF_FUZZ)
  target_sources(allocator INTERFACE "${PROJECT_SOURCE_DIR}/src/allocator.cpp")
  target_link_libraries(allocator INTERFACE bridge)
endif()
