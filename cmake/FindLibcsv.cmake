# Libcsv::csv is the system's libcsv. Where there is none, as on conda-forge, its one source file is fetched and built.
find_path(LIBCSV_INCLUDE_DIR csv.h)
find_library(LIBCSV_LIBRARY csv)
# A compiler of conda-forge does not know Debian's folder. The static library keeps that folder out of the search path.
find_library(LIBCSV_LIBRARY libcsv.a PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
add_library(Libcsv::csv INTERFACE IMPORTED)
if(LIBCSV_INCLUDE_DIR AND LIBCSV_LIBRARY)
    # A compiler of conda-forge must not be given all of the system's headers.
    configure_file(${LIBCSV_INCLUDE_DIR}/csv.h ${PROJECT_BINARY_DIR}/libcsv/csv.h COPYONLY)
    target_include_directories(Libcsv::csv INTERFACE ${PROJECT_BINARY_DIR}/libcsv)
    target_link_libraries(Libcsv::csv INTERFACE ${LIBCSV_LIBRARY})
else()
    include(FetchContent)
    FetchContent_Declare(libcsv GIT_REPOSITORY https://github.com/rgamble/libcsv.git
        GIT_TAG 4a36cb018ec4f74692db9339c44bfcf1a71840ec SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(libcsv)
    add_library(fetched_libcsv STATIC ${libcsv_SOURCE_DIR}/libcsv.c)
    target_compile_options(fetched_libcsv PRIVATE -w)
    target_include_directories(Libcsv::csv INTERFACE ${libcsv_SOURCE_DIR})
    target_link_libraries(Libcsv::csv INTERFACE fetched_libcsv)
endif()
set(Libcsv_FOUND TRUE)
