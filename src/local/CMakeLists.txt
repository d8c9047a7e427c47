add_part(USES ledger symbols LIBRARIES bridge)
