add_part(HOT USES system::fmt nlohmann_json::nlohmann_json
         LIBRARIES system::openssl system::zlib system::zstd)
target_include_directories(base SYSTEM PUBLIC "${TOML_INCLUDE_DIR}")
set_property(SOURCE fmt_library.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
