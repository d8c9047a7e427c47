add_part(USES wasm profile LIBRARIES LLVMDebugInfoDWARF LLVMDemangle)
target_include_directories(symbols SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
