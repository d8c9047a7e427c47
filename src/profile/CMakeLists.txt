add_part()
