add_part(USES wasm host profile)
