# Whole tasks, which may use every folder but the ones that present results.
set(below ${parts})
list(REMOVE_ITEM below cli jobs report terminal)
add_part(USES ${below})
