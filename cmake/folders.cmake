# add_folder(FOLDER [HOT] [IN LIBRARY] [USES FOLDER…|ALL]) adds a folder of src/ to the build.
#
# Its files go into the library of its own name, or into LIBRARY. Most of a file's time goes on the
# templates of other people's libraries, so each of ours is compiled as one unit, and the local names
# in it must differ. A HOT library is one in which a call's time goes. The others are compiled at -O1.
#
# Run as a script, this file checks that FOLDER includes only the folders in ALLOWED.

if(CMAKE_SCRIPT_MODE_FILE)
  cmake_minimum_required(VERSION 3.22)
  file(GLOB files RELATIVE "${ROOT}" "${ROOT}/${FOLDER}/*.h" "${ROOT}/${FOLDER}/*.cpp")
  foreach(file IN LISTS files)
    file(STRINGS "${ROOT}/${file}" includes REGEX "^ *# *include")
    foreach(line IN LISTS includes)
      string(REGEX REPLACE "^[^\"<]*[\"<]([^\">]*).*" "\\1" header "${line}")
      get_filename_component(other "${header}" DIRECTORY)
      if((EXISTS "${ROOT}/${header}" OR header MATCHES "\\.\\.") AND NOT other IN_LIST ALLOWED)
        message(FATAL_ERROR "src/${file} includes ${header}, but ${FOLDER} may not use ${other}. "
                            "src/CMakeLists.txt says which way the folders depend on each other.")
      endif()
    endforeach()
  endforeach()
  return()
endif()

function(add_folder folder)
  cmake_parse_arguments(arg "HOT" "IN" "USES" ${ARGN})
  set(library ${arg_IN})
  if(NOT library)
    get_filename_component(library ${folder} NAME)
  endif()
  if(NOT TARGET ${library})
    add_library(${library} STATIC)
    set_property(GLOBAL APPEND PROPERTY libraries ${library})
    set_property(TARGET ${library} PROPERTY UNITY_BUILD_BATCH_SIZE 0)
    target_include_directories(${library} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
    target_include_directories(${library} SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/generated")
    if(NOT arg_HOT)
      optimize_lightly(${library})
    endif()
  endif()

  get_property(allowed GLOBAL PROPERTY folders)
  if(NOT arg_USES STREQUAL "ALL")
    list(FILTER allowed INCLUDE REGEX "^(base|model)$")
    list(APPEND allowed ${arg_USES})
  endif()
  foreach(used IN LISTS allowed)
    if(NOT DEFINED library_of_${used})
      message(FATAL_ERROR "${folder} may use only the folders that are listed before it, and ${used} is not.")
    endif()
    if(NOT library_of_${used} STREQUAL library)
      target_link_libraries(${library} PUBLIC ${library_of_${used}})
    endif()
  endforeach()
  list(APPEND allowed ${folder})
  set_property(GLOBAL APPEND PROPERTY folders ${folder})
  set(library_of_${folder} ${library} PARENT_SCOPE)

  file(GLOB files CONFIGURE_DEPENDS "${folder}/*.h" "${folder}/*.cpp")
  string(MAKE_C_IDENTIFIER ${folder} stamp)
  add_custom_command(
    OUTPUT ${stamp}.checked
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${CMAKE_CURRENT_SOURCE_DIR}" -DFOLDER=${folder} "-DALLOWED=${allowed}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMAND "${CMAKE_COMMAND}" -E touch ${stamp}.checked
    DEPENDS ${files} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Checking the includes of ${folder}" VERBATIM)
  target_sources(${library} PRIVATE ${files} ${stamp}.checked)
endfunction()
