oecs_add_game(dungeon SOURCES game.cpp FILES View.qml)
