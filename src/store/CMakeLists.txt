add_part(HOT USES analysis symbols trace LIBRARIES bridge system::sqlite system::zstd)
