# shellcheck shell=bash disable=SC2154 # scripts/build-windows-libraries sets the variables.
# How each library of the Windows package is built. A recipe is named after Debian's source package, and starts in its
# folder. It builds only what Vitrine uses. A changed recipe is run again.

# Each comes after those that it needs. The last two are headers alone.
# shellcheck disable=SC2034
readonly libraries=(zlib libjpeg-turbo libpng1.6 libwebp tiff qt6-base qt6-imageformats highway icu libzip
    sentencepiece opencv giflib lcms2 libexif libcsv dav1d libde265 libheif openjpeg2 dcmtk openh264 ffmpeg
    eigen3 nlohmann-json3)

recipe_zlib() {
    dll zlib ./*.c
    ln -sf libzlib.dll.a "$prefix/lib/libz.dll.a" # FFmpeg looks for this name.
    install -Dm644 -t "$prefix/include" zlib.h zconf.h
}

recipe_libjpeg-turbo() {
    with_cmake -DENABLE_STATIC=OFF -DWITH_TURBOJPEG=OFF
}

recipe_libpng1.6() {
    with_cmake -DPNG_{STATIC,EXECUTABLES,TESTS}=OFF -DAWK=OFF
}

recipe_libwebp() {
    with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,EXTRAS,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX}=OFF
}

# Debian leaves out Wintab, which tablet events need. Qt's own FreeType, HarfBuzz and PCRE2 are built in.
recipe_qt6-base() {
    with_cmake -DINPUT_opengl=no -DFEATURE_{schannel,system_zlib,system_png,system_jpeg}=ON \
        -DFEATURE_{concurrent,dbus,direct2d,icu,openssl,printsupport,sql,tabletevent,textodfwriter,tuiotouch}=OFF \
        -DFEATURE_{directwrite,directwrite3,vulkan,xml,mdiarea,wizard,calendarwidget,fontdialog,graphicsview,gssapi,dtls}=OFF
}

recipe_qt6-imageformats() {
    with_cmake -DFEATURE_system_{tiff,webp}=ON -DFEATURE_{jasper,mng}=OFF -DCMAKE_DISABLE_FIND_PACKAGE_WebP=ON
}

recipe_highway() {
    with_cmake -DBUILD_SHARED_LIBS=OFF -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF
}

# Case, character classes and NFC are compiled into ICU's common library, so its 30 MB of data are left out.
recipe_icu() {
    dll icuuc -DU_COMMON_IMPLEMENTATION -DUCONFIG_NO_{BREAK_ITERATION,IDNA,LEGACY_CONVERSION}=1 -Isource/common \
        source/{common,stubdata}/*.cpp
    install -Dm644 -t "$prefix/include/unicode" source/common/unicode/*.h
}

recipe_libzip() {
    with_cmake -DBUILD_{DOC,EXAMPLES,REGRESS,TOOLS}=OFF -DENABLE_{BZIP2,GNUTLS,LZMA,MBEDTLS,OPENSSL,WINDOWS_CRYPTO}=OFF
}

recipe_sentencepiece() {
    configure_library -DSPM_ENABLE_TCMALLOC=OFF -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG"
    cmake --build made --target sentencepiece --parallel "$(jobs_at_once)"
    install -t "$prefix/bin" made/src/libsentencepiece.dll
    install -t "$prefix/lib" made/src/libsentencepiece.dll.a
    install -Dm644 -t "$prefix/include" src/sentencepiece_processor.h
}

# Cameras are read through DirectShow. OpenCV's Media Foundation back end needs Microsoft's compiler.
recipe_opencv() {
    with_cmake -DBUILD_LIST=core,imgproc,videoio -DCPU_DISPATCH= -DOPENCV_{DLLVERSION,DEBUG_POSTFIX}= \
        -DOPENCV_{BIN_INSTALL_PATH=bin,LIB_INSTALL_PATH=lib,INCLUDE_INSTALL_PATH=include} \
        -DBUILD_{opencv_apps,JAVA,PERF_TESTS,TESTS,ZLIB}=OFF -D{CV_TRACE,VIDEOIO_ENABLE_PLUGINS}=OFF \
        -DWITH_{1394,ADE,DIRECTX,EIGEN,FFMPEG,GSTREAMER,IPP,ITT,JASPER,JPEG,LAPACK,MSMF,OPENCL,OPENEXR,OPENJPEG}=OFF \
        -DWITH_{PNG,PROTOBUF,QUIRC,TIFF,VTK,WEBP}=OFF -DWITH_IMGCODEC_{HDR,PFM,PXM,SUNRASTER}=OFF \
        -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG"
}

recipe_giflib() {
    dll gif {dgif_lib,egif_lib,gif_err,gif_hash,gifalloc,openbsd-reallocarray}.c
    install -Dm644 -t "$prefix/include" gif_lib.h
}

recipe_lcms2() {
    with_configure --without-jpeg --without-tiff
}

recipe_libexif() {
    autoreconf --force --install
    with_configure --disable-docs --disable-nls
}

recipe_libcsv() {
    dll csv libcsv.c
    install -Dm644 -t "$prefix/include" csv.h
}

recipe_tiff() {
    with_cmake -Dtiff-{contrib,docs,tests,tools}=OFF -D{cxx,jbig,lerc,libdeflate,lzma,zstd}=OFF
}

recipe_dav1d() {
    printf '%s\n' "[binaries]" "c = '$host-gcc-posix'" "ar = '$host-ar'" "strip = '$host-strip'" \
        "windres = '$host-windres'" "[host_machine]" "system = 'windows'" "cpu_family = 'x86_64'" "cpu = 'x86_64'" \
        "endian = 'little'" >windows.ini
    meson setup made --cross-file windows.ini --prefix "$prefix" --libdir lib -Denable_{tests,tools}=false
    meson install -C made
}

recipe_libde265() {
    with_cmake -DENABLE_{DECODER,ENCODER,SDL}=OFF
}

recipe_libheif() {
    with_cmake -DENABLE_PLUGIN_LOADING=OFF -DWITH_{DAV1D,LIBDE265}_PLUGIN=OFF \
        -DWITH_{AOM_DECODER,AOM_ENCODER,EXAMPLES,GDK_PIXBUF,LIBSHARPYUV,RAV1E,SvtEnc,X265}=OFF
}

recipe_openjpeg2() {
    with_cmake -DBUILD_{CODEC,STATIC_LIBS}=OFF -DBUILD_PKGCONFIG_FILES=ON
}

# DCMTK would run small programs to learn that the standard library works, and to write arith.h, which it then ignores.
# It looks for Wine to run them with, unless it is told where Wine is.
recipe_dcmtk() {
    install -D /dev/null made/config/include/dcmtk/config/arith.h
    with_cmake -DBUILD_APPS=OFF -DDCMTK_MODULES="ofstd;oflog;dcmdata;dcmimgle;dcmimage;dcmjpeg;dcmjpls" \
        -DDCMTK_WITH_{DOXYGEN,ICONV,ICU,OPENJPEG,OPENSSL,PNG,SNDFILE,TIFF,XML}=OFF -DDCMTK_DEFAULT_DICT=builtin \
        -DDCMTK_{USE_FIND_PACKAGE,NO_TRY_RUN,ENABLE_STL}=ON -DC_CHAR_UNSIGNED=0 -DCMAKE_CXX_STANDARD=17 \
        -DHAVE_STL_{ALGORITHM,LIMITS,LIST,MAP,MEMORY,STACK,STRING,SYSTEM_ERROR,TUPLE,TYPE_TRAITS,VECTOR}_TEST_RESULT=1 \
        -D{WINE_CPP_RUNTIME,WINE_WINE_PROGRAM,WINE_WINEPATH_PROGRAM,DCMTK_WINEPREFIX}=unused \
        -DCMAKE_INSTALL_DATADIC=share -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG"
}

recipe_openh264() {
    make -j "$(jobs_at_once)" OS=mingw_nt ARCH=x86_64 "CC=$host-gcc-posix" "CXX=$host-g++-posix" "AR=$host-ar" \
        "PREFIX=$prefix" install-shared
}

# The decoders are those of cameras, phones and screen recorders. The program, with the rest, writes MP4.
recipe_ffmpeg() {
    ./configure --prefix="$prefix" --cross-prefix="$host-" --cc="$host-gcc-posix" --pkg-config=pkg-config \
        --target-os=mingw32 --arch=x86_64 --enable-{shared,libdav1d,libopenh264,w32threads,zlib} \
        --extra-cflags="-I$prefix/include" --extra-ldflags="-L$prefix/lib" \
        --disable-{static,autodetect,everything,avdevice,debug,doc,ffplay,ffprobe,network,postproc,swresample} \
        --enable-demuxer=avi,ivf,matroska,mov,rawvideo --enable-protocol=file,pipe \
        --enable-decoder=dnxhd,dvvideo,ffv1,gif,h263,h264,hevc,huffyuv,libdav1d,mjpeg,mpeg1video,mpeg2video,mpeg4 \
        --enable-decoder=msmpeg4v2,msmpeg4v3,msvideo1,png,ppm,prores,qtrle,rawvideo,theora,utvideo,vp8,vp9 \
        --enable-parser=av1,h264,hevc,mjpeg,mpeg4video,mpegvideo,vp8,vp9 --enable-encoder=libopenh264 \
        --enable-muxer=mp4,null --enable-filter=fillborders,format,fps,pad,scale --enable-bsf=setts
    make -j "$(jobs_at_once)" install
}

recipe_eigen3() {
    with_cmake -DEIGEN_BUILD_DOC=OFF -DCMAKE_Fortran_COMPILER=NOTFOUND
}

recipe_nlohmann-json3() {
    with_cmake -DJSON_BuildTests=OFF
}
