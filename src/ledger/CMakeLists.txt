add_part(USES host LIBRARIES bridge)
