add_part(USES analysis)
