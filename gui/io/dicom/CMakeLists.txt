# DCMTK takes long to load, so it is linked to a module that the program opens at its first DICOM file.
# Debian's CMake files for DCMTK demand its command-line tools, so the libraries are found directly.
find_path(DCMTK_INCLUDE_DIR dcmtk/dcmimgle/dcmimage.h)
pkg_check_modules(OPENJPEG IMPORTED_TARGET libopenjp2)
if(NOT DCMTK_INCLUDE_DIR OR NOT OPENJPEG_FOUND)
    message(WARNING "DCMTK or OpenJPEG is missing, so this build will not read DICOM files.")
    return()
endif()

add_library(vitrine_dicom MODULE DicomModule.cpp GreyLevels.cpp Jpeg2000.cpp SegmentedPalette.cpp)
target_include_directories(vitrine_dicom SYSTEM PRIVATE ${DCMTK_INCLUDE_DIR})
target_link_libraries(vitrine_dicom PRIVATE PkgConfig::OPENJPEG)
foreach(part dcmjpls dcmjpeg dcmimage dcmimgle dcmdata oflog ofstd)
    find_library(DCMTK_${part}_LIBRARY ${part} REQUIRED)
    target_link_libraries(vitrine_dicom PRIVATE ${DCMTK_${part}_LIBRARY})
endforeach()
vitrine_add_module(vitrine_dicom dicom)
