# Whole tasks, which may use every folder but the ones that present results.
set(below ${parts})
list(REMOVE_ITEM below cli jobs report terminal web)
add_part(USES ${below})

set(demo "${PROJECT_SOURCE_DIR}/examples/payroll")
embed(jobs demo_wasm "${rust_output}/payroll.wasm")
embed(jobs demo_source "${demo}/src/lib.rs")
embed(jobs demo_toml "${demo}/soroprof.toml")
add_dependencies(jobs cargo-demo)
