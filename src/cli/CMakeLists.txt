# Not a library: nothing refers to a command's file, so a linker would leave it out of one.
file(GLOB sources CONFIGURE_DEPENDS "*.cpp")
set(below ${parts})
list(REMOVE_ITEM below cli)
add_executable(soroprof ${sources})
target_link_libraries(soroprof PRIVATE allocator ${below} CLI11::CLI11)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS SOROPROF_VERSION="${PROJECT_VERSION}")
add_dependencies(soroprof cargo_discoverer)
