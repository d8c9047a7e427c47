add_part(HOT USES base profile wasm LIBRARIES bridge)
