add_part(USES report LIBRARIES system::curses)
# The macros of curses.h, such as `move` and `erase`, must not reach other files.
set_property(SOURCE full_screen.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
