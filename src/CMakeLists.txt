# Each folder is one library, named after it. Its own build file says which others it may use.

function(add_part)
  cmake_parse_arguments(arg "" "" "USES;LIBRARIES" ${ARGN})
  get_filename_component(name "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}/src")
endfunction()

file(GLOB parts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*/CMakeLists.txt")
list(TRANSFORM parts REPLACE "/CMakeLists.txt" "")
foreach(part IN LISTS parts)
  add_subdirectory(${part})
endforeach()
