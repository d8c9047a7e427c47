# One test program. Its folders mirror src/, and cli/ drives the real executable.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp")
add_executable(soroprof-tests ${sources})
target_include_directories(soroprof-tests PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(soroprof-tests PRIVATE jobs report GTest::gmock_main)
# Tests are quick to run and slow to compile.
target_compile_options(soroprof-tests PRIVATE -O0)
set_property(SOURCE support/data.cpp PROPERTY COMPILE_DEFINITIONS SOROPROF_SOURCE="${PROJECT_SOURCE_DIR}")
add_dependencies(soroprof-tests soroprof)

# A folder whose tests need more says so in a file of its own.
file(GLOB extras CONFIGURE_DEPENDS "*/needs.cmake")
foreach(extra IN LISTS extras)
  include("${extra}")
endforeach()
