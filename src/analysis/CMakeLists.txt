add_part(USES base profile)
