# Not a library: nothing refers to a command's file, so a linker would leave it out of one.
set(below ${parts})
list(REMOVE_ITEM below cli)
add_executable(soroprof)
add_folder_sources(soroprof)
optimize_lightly(soroprof)
target_link_libraries(soroprof PRIVATE allocator ${below} CLI11::CLI11)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/soroprof_version.h" @ONLY CONTENT
     "#define SOROPROF_VERSION \"@PROJECT_VERSION@\"\n")
add_dependencies(soroprof cargo-enforcing-${default_protocol} cargo-recording-${default_protocol})

# On its own, since it cannot follow the C library's declarations of the same functions.
set_source_files_properties(../allocator.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# CLI11 is slow to compile, slower still to optimise, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
