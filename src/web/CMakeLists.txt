add_part(USES jobs report LIBRARIES system::libevent)

embed(web app_page "${PROJECT_SOURCE_DIR}/webapp/page.html")
bundle_page(web app "${PROJECT_SOURCE_DIR}/webapp")
