file(GLOB_RECURSE sources CONFIGURE_DEPENDS ../draw/*.cpp ../views/*.cpp *.cpp)
list(FILTER sources EXCLUDE REGEX "/MemoryCap.cpp$") # The decoders need it too, so vitrine_io has it.
add_library(vitrine_figures STATIC ${sources})
# Its pixel loops need the vectoriser.
set_source_files_properties(../draw/RasterPicture.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
target_link_libraries(vitrine_figures PUBLIC vitrine_engine)

file(GLOB fonts CONFIGURE_DEPENDS ${RESOURCES}/fonts/*.otf)
qt_add_resources(vitrine_figures fonts PREFIX / BASE ${RESOURCES} FILES ${fonts} ${RESOURCES}/tour/steps.json)
qt_add_resources(vitrine_figures glossary PREFIX / BASE ${PROJECT_SOURCE_DIR}/docs FILES ${PROJECT_SOURCE_DIR}/docs/glossary.md)

file(GLOB viewer CONFIGURE_DEPENDS ../browser/*.js)
qt_add_resources(vitrine_figures web PREFIX /web BASE ../browser FILES ${viewer} ../browser/body.html ../browser/page.css)
qt_add_resources(vitrine_figures web_icon PREFIX /web BASE ${RESOURCES} FILES ${RESOURCES}/vitrine.svg)
