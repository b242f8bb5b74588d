add_library(vitrine_figures STATIC
    AlteredPhoto.cpp Chart.cpp ColourBar.cpp CommandText.cpp Compose.cpp Evidence.cpp Export.cpp Figure.cpp
    MapPicture.cpp MapView.cpp Marks.cpp Painter.cpp PhotoFrame.cpp Pointer.cpp Predictions.cpp RasterPicture.cpp
    RawFiles.cpp Selection.cpp SheetLayout.cpp Stage.cpp StoredScene.cpp SvgWriter.cpp Type.cpp Views.cpp
    views/AtlasView.cpp views/AttentionView.cpp views/ClassMapViews.cpp views/DeletionView.cpp views/ExperimentView.cpp
    views/HeadMaps.cpp views/HeadMeasures.cpp
    views/HeadsView.cpp views/LensView.cpp views/MatrixView.cpp views/PatchesView.cpp
    views/ProbeView.cpp views/RolloutView.cpp views/SweepView.cpp)
# Its pixel loops need the vectoriser.
set_source_files_properties(RasterPicture.cpp PROPERTIES COMPILE_OPTIONS $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O3>)
target_link_libraries(vitrine_figures PUBLIC vitrine_engine)

file(GLOB fonts CONFIGURE_DEPENDS ${RESOURCES}/fonts/*.otf)
qt_add_resources(vitrine_figures fonts PREFIX / BASE ${RESOURCES} FILES ${fonts})
