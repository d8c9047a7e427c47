add_part(HOT USES wasm host profile)
