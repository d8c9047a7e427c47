add_part(USES wasm profile LIBRARIES system::llvm)
set_source_files_properties(dwarf_reader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -std=c++17)
