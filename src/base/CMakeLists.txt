add_part(USES fmt::fmt nlohmann_json::nlohmann_json
         LIBRARIES OpenSSL::Crypto PkgConfig::sodium PkgConfig::zstd ZLIB::ZLIB)
target_include_directories(base SYSTEM PUBLIC "${TOML_INCLUDE_DIR}")
