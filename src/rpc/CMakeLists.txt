find_package(CURL REQUIRED)
add_part(USES ledger LIBRARIES CURL::libcurl PkgConfig::sodium)
target_include_directories(rpc SYSTEM PRIVATE "${TOML_INCLUDE_DIR}")
