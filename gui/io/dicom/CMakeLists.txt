# DCMTK takes long to load, so it is linked to a module that the program opens at its first DICOM file.
# Debian's CMake files for DCMTK demand its command-line tools, so the libraries are found directly.
find_path(DCMTK_INCLUDE_DIR dcmtk/dcmimgle/dcmimage.h)
pkg_check_modules(OPENJPEG IMPORTED_TARGET libopenjp2)
if(NOT DCMTK_INCLUDE_DIR OR NOT OPENJPEG_FOUND)
    message(WARNING "DCMTK or OpenJPEG is missing, so this build will not read DICOM files.")
    return()
endif()

add_library(vitrine_dicom MODULE DicomModule.cpp GreyLevels.cpp Jpeg2000.cpp)
target_include_directories(vitrine_dicom PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(vitrine_dicom SYSTEM PRIVATE ${DCMTK_INCLUDE_DIR})
target_link_libraries(vitrine_dicom PRIVATE PkgConfig::OPENJPEG)
foreach(part dcmjpls dcmjpeg dcmimage dcmimgle dcmdata oflog ofstd)
    find_library(DCMTK_${part}_LIBRARY ${part} REQUIRED)
    target_link_libraries(vitrine_dicom PRIVATE ${DCMTK_${part}_LIBRARY})
endforeach()
add_dependencies(vitrine_io vitrine_dicom)

# DicomDecoder.cpp looks in lib/vitrine/modules, under the program's folder and beside it.
# One level higher, CPack would take it for a shared library and have the package run ldconfig.
set_target_properties(vitrine_dicom PROPERTIES
    PREFIX "" OUTPUT_NAME dicom LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/vitrine/modules)
cmake_path(SET destination NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/vitrine/modules)
install(TARGETS vitrine_dicom DESTINATION ${destination})
