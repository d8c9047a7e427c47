add_part(HOT USES host LIBRARIES bridge)
