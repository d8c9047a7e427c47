add_part(USES base LIBRARIES bridge)
