# A toolchain file: builds oecs::engine and a game for 64-bit Windows, with Debian's g++-mingw-w64-x86-64-posix.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

# msgpack-cxx and xxHash are only headers, so the host's serve. They are reached through links, because the rest of
# /usr/include is for Linux.
set(oecs_host_headers ${CMAKE_BINARY_DIR}/host-headers)
file(MAKE_DIRECTORY ${oecs_host_headers}/include)
foreach(oecs_header IN ITEMS msgpack msgpack.hpp xxhash.h)
    file(CREATE_LINK /usr/include/${oecs_header} ${oecs_host_headers}/include/${oecs_header} SYMBOLIC)
endforeach()

list(APPEND CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32 ${oecs_host_headers})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
