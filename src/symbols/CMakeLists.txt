add_part(USES wasm profile LIBRARIES LLVMDebugInfoDWARF LLVMDemangle)
target_include_directories(symbols SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
set_property(SOURCE dwarf_reader.cpp PROPERTY COMPILE_OPTIONS -std=c++17)
