# The architecture. A folder may include only those that it USES, and what they use in turn.
# cmake/folders.cmake fails the build otherwise.

add_folder(base HOT)
add_folder(model HOT USES base)
add_folder(syntax USES base)
add_folder(query USES model syntax)
add_folder(query/advice IN query USES query)

add_folder(engine/wasm HOT USES base)
add_folder(engine/host HOT USES model engine/wasm)
add_folder(engine/replay HOT USES engine/host)
add_folder(engine/symbols USES model syntax engine/wasm)
add_folder(engine/billing IN profiler USES engine/host query)
add_folder(engine/failure IN profiler USES engine/host)
add_folder(engine/profiler USES engine/replay engine/symbols engine/billing engine/failure)

add_folder(state/ledger HOT IN history USES engine/host)
add_folder(state/history HOT USES state/ledger engine/profiler)
add_folder(state/rpc IN sources USES state/history)
add_folder(state/lake IN sources USES state/rpc)
add_folder(state/sandbox IN sources USES state/ledger engine/profiler)

add_folder(formats/trace USES engine/profiler)
add_folder(formats/text IN reports USES query/advice)
add_folder(formats/json IN reports USES formats/text)
add_folder(formats/flamegraph IN reports USES formats/json)
add_folder(formats/terminal IN reports USES formats/text)

add_folder(features/cargo IN calls USES engine/symbols engine/host syntax)
add_folder(features/what_if IN calls USES state/lake state/sandbox)
add_folder(features/scenario IN calls USES features/cargo features/what_if formats/trace)
add_folder(features/tests IN calls USES features/scenario)
add_folder(features/compare IN analyses USES features/what_if formats/flamegraph)
add_folder(features/gate IN analyses USES features/compare)
add_folder(features/sweep IN analyses USES features/scenario features/compare)
add_folder(features/size IN analyses USES state/sandbox engine/profiler formats/text)
add_folder(features/cost_table IN tables USES features/tests features/size formats/flamegraph)
add_folder(features/optimize USES features/cost_table features/compare)
add_folder(features/watch IN editing USES features/scenario features/gate)
add_folder(features/source_costs IN editing USES features/watch)
add_folder(features/settings IN analyses USES state/rpc formats/text)

add_folder(monitor/trends HOT IN store USES query)
add_folder(monitor/store HOT USES monitor/trends formats/trace)
add_folder(monitor/alerts IN monitor USES monitor/store)
add_folder(monitor/ingest IN monitor USES monitor/alerts features/scenario formats/flamegraph)
add_folder(monitor/web IN monitor USES monitor/alerts formats/flamegraph)

add_folder(api USES features/optimize features/source_costs features/sweep features/settings
                    monitor/ingest monitor/web)
add_folder(lsp USES api)
add_folder(cli USES lsp formats/terminal)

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
bundle_page(analyses compare "${PROJECT_SOURCE_DIR}/viewer/compare")
bundle_page(tables suite "${PROJECT_SOURCE_DIR}/viewer/suite")
embed(monitor app_page "${PROJECT_SOURCE_DIR}/webapp/page.html")
embed(monitor sign_in_page "${PROJECT_SOURCE_DIR}/webapp/sign_in.html")
bundle_page(monitor app "${PROJECT_SOURCE_DIR}/webapp")
embed(calls demo_wasm "${rust_output}/payroll.wasm")
embed(calls demo_source "${PROJECT_SOURCE_DIR}/examples/payroll/src/lib.rs")
embed(calls demo_toml "${PROJECT_SOURCE_DIR}/examples/payroll/soroprof.toml")
add_dependencies(calls cargo-demo)
foreach(hook sdk host host_before_23)
  embed(calls ${hook}_hook "${PROJECT_SOURCE_DIR}/capture/hook/${hook}.rs")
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
