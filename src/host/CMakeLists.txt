add_part(HOT USES base profile LIBRARIES bridge)
