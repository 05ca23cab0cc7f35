# Never edit this folder; see main.cpp.
oecs_add_game(api_1_0_farm SOURCES farm.cpp FILES almanac.txt SCRIPTS scripts)

add_executable(compatibility_api_1_0 main.cpp types.cpp schema.cpp core.cpp systems.cpp snapshot.cpp tables.cpp
                                     history.cpp host.cpp debug.cpp remote.cpp)
target_link_libraries(compatibility_api_1_0 PRIVATE oecs::engine oecs::tables oecs::debug)
oecs_link_games(compatibility_api_1_0 PRIVATE api_1_0_farm)
oecs_add_scripts(compatibility_api_1_0 scripts)
