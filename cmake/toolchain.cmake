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

function(optimize_lightly target)
  if(NOT SOROPROF_FUZZ)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()
