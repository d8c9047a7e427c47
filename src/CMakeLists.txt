# The architecture. A folder may include base, model, and the folders that it USES, which must be
# listed before it. cmake/folders.cmake fails the build on any other include.

add_folder(base HOT)
add_folder(model HOT)
add_folder(project/syntax)
add_folder(query USES project/syntax)
add_folder(analysis/advice IN query USES query)

add_folder(engine/wasm HOT)
add_folder(stellar HOT IN host USES engine/wasm)
add_folder(engine/host HOT USES engine/wasm stellar)
add_folder(engine/replay HOT USES engine/wasm stellar engine/host)
add_folder(engine/symbols USES project/syntax engine/wasm)
add_folder(engine/billing IN profiler USES query engine/wasm stellar engine/host)
add_folder(engine/failure IN profiler USES engine/wasm stellar engine/host engine/billing)
add_folder(engine/profiler USES query engine/wasm stellar engine/host engine/replay engine/symbols
           engine/billing engine/failure)

add_folder(ledger/view HOT IN history USES stellar engine/host)
add_folder(ledger/history HOT USES stellar engine/host engine/billing engine/profiler ledger/view)
add_folder(ledger/rpc IN sources USES stellar engine/host ledger/view ledger/history)
add_folder(ledger/lake IN sources USES ledger/view ledger/history ledger/rpc)
add_folder(ledger/past IN sources USES stellar engine/host engine/replay engine/symbols engine/billing engine/failure
           engine/profiler ledger/view ledger/history ledger/rpc ledger/lake)
add_folder(ledger/sandbox USES engine/wasm stellar engine/host engine/billing engine/profiler ledger/view)
add_folder(ledger/simulation IN sandbox USES stellar engine/host engine/billing engine/profiler ledger/view
           ledger/history ledger/sandbox)

add_folder(formats/trace USES engine/host engine/symbols engine/profiler)
add_folder(formats/text IN reports USES query analysis/advice)
add_folder(formats/json IN reports USES query analysis/advice formats/text)
add_folder(formats/flamegraph IN reports USES query formats/text formats/json)
add_folder(formats/terminal IN reports USES query formats/text)

add_folder(project/cargo IN project USES project/syntax engine/wasm engine/symbols)

add_folder(project/files IN project USES project/cargo)
add_folder(project/revision IN project USES project/cargo)

add_folder(workload USES engine/wasm stellar engine/host engine/profiler ledger/view ledger/past ledger/sandbox
           project/cargo project/files)
add_folder(workload/what_if IN workload USES stellar engine/host engine/billing engine/profiler ledger/view
           ledger/history ledger/rpc ledger/past ledger/sandbox ledger/simulation formats/trace)
add_folder(workload/scenario IN workload USES engine/wasm stellar engine/host engine/symbols engine/billing
           engine/profiler ledger/view ledger/rpc ledger/past ledger/sandbox ledger/simulation formats/trace project/cargo
           workload workload/what_if)
add_folder(workload/revision IN workload USES project/cargo project/files project/revision workload)
add_folder(workload/tests IN capture USES project/syntax engine/wasm stellar engine/host ledger/view
           ledger/sandbox project/cargo workload workload/scenario)
add_folder(workload/choice IN capture USES project/cargo workload workload/scenario workload/tests)

add_folder(analysis USES project/syntax query analysis/advice engine/wasm stellar engine/host engine/symbols engine/billing
           engine/profiler ledger/view ledger/sandbox project/cargo project/revision workload workload/what_if)
add_folder(analysis/growth USES query engine/wasm stellar engine/host engine/symbols engine/billing
           engine/profiler workload workload/scenario workload/choice analysis)
add_folder(formats/growth IN growth USES formats/text analysis/growth)
add_folder(analysis/forecast HOT USES query analysis/advice stellar engine/host engine/billing engine/profiler ledger/sandbox
           workload analysis analysis/growth)
add_folder(formats/baseline IN analysis USES query)
add_folder(formats/changes IN analysis USES query formats/text analysis)
add_folder(formats/year IN forecast USES formats/text analysis/forecast)
add_folder(analysis/gate IN judgement USES analysis analysis/forecast formats/baseline formats/changes)
add_folder(formats/gate IN judgement USES formats/text formats/changes formats/year analysis/gate)
add_folder(formats/render IN analysis USES query engine/symbols engine/profiler formats/flamegraph)

add_folder(tools/size IN tables USES engine/wasm stellar engine/host engine/symbols engine/billing
           engine/profiler ledger/view formats/text analysis)
add_folder(tools/settings IN tables USES engine/host ledger/view ledger/rpc ledger/past formats/text)
add_folder(tools/cost_table IN tables USES query analysis/advice engine/symbols engine/profiler formats/text
           formats/json formats/flamegraph workload workload/tests analysis formats/render)
add_folder(tools/forecast IN tables USES engine/profiler formats/text formats/json formats/flamegraph analysis/forecast
           formats/growth formats/year)
add_folder(tools/compare IN checks USES query stellar engine/host engine/symbols engine/profiler ledger/past
           formats/text formats/flamegraph project/cargo workload workload/what_if workload/revision analysis
           analysis/forecast formats/changes formats/year analysis/gate formats/gate)
add_folder(tools/gate IN checks USES engine/wasm ledger/view project/cargo analysis analysis/forecast
           formats/baseline analysis/gate)
add_folder(tools/sweep IN checks USES query formats/text formats/flamegraph workload formats/changes
           analysis/growth formats/growth)
add_folder(tools/optimize USES project/syntax engine/wasm engine/symbols engine/billing engine/profiler formats/text
           formats/flamegraph project/cargo analysis formats/changes)

add_folder(monitor/trends HOT IN store)
add_folder(monitor/store HOT USES query stellar engine/host engine/symbols engine/profiler formats/trace
           monitor/trends)
add_folder(monitor/alerts IN monitor USES monitor/trends monitor/store)
add_folder(monitor/ingest IN monitor USES engine/wasm stellar engine/host engine/profiler ledger/view
           ledger/history ledger/rpc ledger/past formats/trace formats/flamegraph workload/scenario
           monitor/store monitor/alerts)
add_folder(monitor/web IN monitor USES stellar engine/replay engine/profiler formats/trace formats/json
           formats/flamegraph monitor/trends monitor/store monitor/alerts)

add_folder(lsp/costs IN lsp USES project/syntax query engine/host engine/symbols engine/profiler formats/trace
           formats/text formats/flamegraph project/files workload/choice formats/render analysis/gate tools/gate
           monitor/store workload analysis/growth formats/growth)
add_folder(lsp USES formats/text tools/optimize lsp/costs)
add_folder(cli USES ALL)

# Everything but the commands, for the tests, the benchmarks and the fuzzers.
get_property(libraries GLOBAL PROPERTY libraries)
list(REMOVE_ITEM libraries cli)
add_library(product INTERFACE)
target_link_libraries(product INTERFACE ${libraries})

# Other people's libraries, and the files that are built into the program.
target_link_libraries(base PUBLIC system::fmt nlohmann_json::nlohmann_json bridge
                      PRIVATE system::openssl system::zlib system::zstd)
target_link_libraries(symbols PRIVATE system::llvm)
target_link_libraries(reports PRIVATE system::curses)
target_include_directories(reports SYSTEM PRIVATE "${PROTOZERO_INCLUDE_DIR}")
target_link_libraries(store PRIVATE system::sqlite)
target_link_libraries(monitor PRIVATE system::libevent)
target_link_libraries(lsp PRIVATE system::libevent)
target_link_libraries(cli PRIVATE CLI11::CLI11)

embed(reports viewer_page "${PROJECT_SOURCE_DIR}/viewer/page.html")
embed(reports refresh_script "${PROJECT_SOURCE_DIR}/viewer/refresh.js")
bundle_page(reports viewer "${PROJECT_SOURCE_DIR}/viewer")
bundle_page(checks compare "${PROJECT_SOURCE_DIR}/viewer/compare")
bundle_page(tables suite "${PROJECT_SOURCE_DIR}/viewer/suite")
bundle_page(tables forecast "${PROJECT_SOURCE_DIR}/viewer/forecast")
embed(monitor app_page "${PROJECT_SOURCE_DIR}/webapp/page.html")
embed(monitor sign_in_page "${PROJECT_SOURCE_DIR}/webapp/sign_in.html")
bundle_page(monitor app "${PROJECT_SOURCE_DIR}/webapp")
embed(workload demo_wasm "${rust_output}/payroll.wasm")
embed(workload demo_source "${PROJECT_SOURCE_DIR}/examples/payroll/src/lib.rs")
embed(workload demo_toml "${PROJECT_SOURCE_DIR}/examples/payroll/soroprof.toml")
add_dependencies(workload cargo-demo)
foreach(hook sdk host host_before_23)
  embed(capture ${hook}_hook "${PROJECT_SOURCE_DIR}/capture/hook/${hook}.rs")
endforeach()

# These are compiled apart from their libraries. The first two define what other files declare, the
# interpreter's loop would inline its whole library, and curses.h has macros such as `move`.
set_source_files_properties(allocator.cpp base/fmt_library.cpp engine/wasm/machine.cpp
                            formats/terminal/full_screen.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(engine/symbols/dwarf_reader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -std=c++17)
# Left to chance, the place of the interpreter's loop in memory changes its speed by half.
set_source_files_properties(engine/wasm/machine.cpp PROPERTIES COMPILE_OPTIONS "-falign-functions=64;-falign-loops=64")
# CLI11 is slow to compile, slower still to optimise, and runs once.
set_source_files_properties(cli/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)

# Nothing refers to a command's file, so a linker would leave it out of a library.
# It keeps the first copy of each template, so the unoptimised file must come after `base`.
add_executable(soroprof $<FILTER:$<TARGET_OBJECTS:cli>,EXCLUDE,command_line>)
target_link_libraries(soroprof PRIVATE allocator base cli)
add_dependencies(soroprof cargo-enforcing-${default_protocol} cargo-recording-${default_protocol})
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/soroprof_version.h" @ONLY CONTENT
     "#define SOROPROF_VERSION \"@PROJECT_VERSION@\"\n")
