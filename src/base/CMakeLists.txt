add_part(USES fmt::fmt nlohmann_json::nlohmann_json
         LIBRARIES PkgConfig::sodium PkgConfig::zstd ZLIB::ZLIB)
