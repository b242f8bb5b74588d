# Debian's CMake files for libzip demand its command-line tools, so the library is found directly.
find_path(LIBZIP_INCLUDE_DIR zip.h)
find_library(LIBZIP_LIBRARY zip)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Libzip REQUIRED_VARS LIBZIP_LIBRARY LIBZIP_INCLUDE_DIR)

if(Libzip_FOUND AND NOT TARGET Libzip::zip)
    add_library(Libzip::zip INTERFACE IMPORTED)
    target_include_directories(Libzip::zip INTERFACE ${LIBZIP_INCLUDE_DIR})
    target_link_libraries(Libzip::zip INTERFACE ${LIBZIP_LIBRARY})
endif()
