add_part(USES base)
