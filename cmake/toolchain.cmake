# Warnings, and what makes building quick.

# Designated initializers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports overlapping copies inside std::string that cannot happen (its bug 105651). It also
  # takes the files of a unit for headers, whose classes should have no members of local types.
  add_compile_options(-Wno-restrict -Wno-subobject-linkage)
endif()
add_link_options($<IF:$<PLATFORM_ID:Darwin>,LINKER:-dead_strip,LINKER:--gc-sections>)

set(CMAKE_CXX_COMPILER_LAUNCHER "${PROJECT_SOURCE_DIR}/scripts/build/keep_warnings.sh")
find_program(CCACHE ccache)
if(CCACHE)
  # With relative paths, a second checkout reuses the first one's objects.
  list(APPEND CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${CCACHE}")
endif()

# Gives TARGET the .cpp files in and below this folder. Most of a file's time goes on the templates
# of the libraries, so they are compiled as one unit, and their local names must differ.
function(add_folder_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*.cpp")
  target_sources(${target} PRIVATE ${sources})
  set_property(TARGET ${target} PROPERTY UNITY_BUILD_BATCH_SIZE 0)
endfunction()

function(optimize_lightly target)
  if(NOT SOROPROF_FUZZ)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()
