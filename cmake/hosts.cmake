# Each protocol's two hosts, in hosts/. soroprof needs those of the default protocol, and builds any
# other when it first uses it. The target `hosts` builds them all.

set(pins_file "${PROJECT_SOURCE_DIR}/bridge/Cargo.toml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${pins_file}")
file(STRINGS "${pins_file}" pins REGEX "^host[0-9]+ = ")
file(STRINGS "${PROJECT_SOURCE_DIR}/src/engine/host/host_files.h" line REGEX " default_protocol = ")
string(REGEX REPLACE ".* = ([0-9]+).*" "\\1" default_protocol "${line}")

set(host_folder "${PROJECT_BINARY_DIR}/hosts")
file(CONFIGURE OUTPUT "${host_folder}/build" @ONLY CONTENT
     "#!/bin/sh\nexec '@cargo_script@' \"$1-$2\" '@PROJECT_BINARY_DIR@' --announce\n")
file(CHMOD "${host_folder}/build" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

set(host_files "")
set(pin_list "")
add_custom_target(hosts)
foreach(pin IN LISTS pins)
  string(REGEX MATCH "^host([0-9]+) .*\"=([^\"]+)\"" pin "${pin}")
  set(protocol ${CMAKE_MATCH_1})
  string(APPEND pin_list "{${protocol}, \"${CMAKE_MATCH_2}\"}, ")
  foreach(file enforcing-${protocol}.so recording-${protocol})
    cmake_path(GET file STEM part)
    add_cargo_build(${part} FOLDERS bridge OUTPUT "${host_folder}/${file}" DEPENDS "${host_folder}/current")
    add_dependencies(hosts cargo-${part})
    list(APPEND host_files "${host_folder}/${file}")
  endforeach()
endforeach()

# When the sources change every host goes, so that one that nothing rebuilds is never loaded.
find_rust_sources(host_sources bridge)
add_custom_command(
  OUTPUT "${host_folder}/current"
  COMMAND "${CMAKE_COMMAND}" -E rm -f ${host_files}
  COMMAND "${CMAKE_COMMAND}" -E touch "${host_folder}/current"
  DEPENDS ${host_sources}
  COMMENT "Removing outdated hosts" VERBATIM)

file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/host_pins.h" @ONLY CONTENT
     "#define SOROPROF_HOST_PINS @pin_list@\n")
