add_part(USES ledger symbols LIBRARIES bridge)
target_include_directories(local SYSTEM PRIVATE "${TOML_INCLUDE_DIR}")
