add_part(USES base profile LIBRARIES bridge)
