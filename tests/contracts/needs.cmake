add_cargo_build(contracts FOLDERS "${CMAKE_CURRENT_LIST_DIR}" OUTPUT "${rust_output}/contracts/hot.wasm")
add_dependencies(soroprof-tests cargo_contracts)
