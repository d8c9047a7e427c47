# Each folder is one library, named after it. Its own build file says which others it may use.

# A HOT folder is one in which a call's time goes. The others are compiled more quickly, at -O1.
function(add_part)
  cmake_parse_arguments(arg "HOT" "" "USES;LIBRARIES" ${ARGN})
  get_filename_component(name "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  add_library(${name} STATIC)
  add_folder_sources(${name})
  if(NOT arg_HOT)
    optimize_lightly(${name})
  endif()
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}/src")
  target_include_directories(${name} SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/generated")
endfunction()

file(GLOB parts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*/CMakeLists.txt")
list(TRANSFORM parts REPLACE "/CMakeLists.txt" "")
foreach(part IN LISTS parts)
  add_subdirectory(${part})
endforeach()
