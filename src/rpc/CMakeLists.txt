add_part(USES ledger LIBRARIES bridge)
