add_part(USES host profile)
