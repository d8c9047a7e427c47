add_part(HOT)
