add_part(HOT USES base)
# The interpreter's loop inlines all that it can see, which in one unit would be the whole folder.
set_property(SOURCE machine.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
