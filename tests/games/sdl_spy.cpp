// A library to preload into an SDL2 program, so that a test can see and click its window without a screen. At each
// frame it takes one line from standard input, if there is one, and answers with a line:
//   look           the number of the frame, a hash of its pixels but for the border, and the window's title
//   colour X Y     that pixel, as RRGGBB
//   click X Y B    nothing, once that mouse button has been pressed there

#include <SDL.h>

#include <iostream>
#include <sstream>
#include <string>

#include <dlfcn.h>
#include <poll.h>
#include <unistd.h>

namespace {

std::string pixels_of(SDL_Renderer* renderer, const SDL_Rect& area) {
    std::string pixels(3 * static_cast<std::size_t>(area.w) * static_cast<std::size_t>(area.h), '\0');
    SDL_RenderReadPixels(renderer, &area, SDL_PIXELFORMAT_RGB24, pixels.data(), 3 * area.w);
    return pixels;
}

std::string obey(SDL_Renderer* renderer, const std::string& line, int frame) {
    constexpr int border = 8;
    std::istringstream words{line};
    std::string order;
    int x = 0;
    int y = 0;
    int button = 0;
    words >> order >> x >> y >> button;
    std::ostringstream answer;
    if (order == "look") {
        SDL_GetRendererOutputSize(renderer, &x, &y);
        answer << frame << ' '
               << std::hash<std::string>{}(pixels_of(renderer, {border, border, x - 2 * border, y - 2 * border})) << ' '
               << SDL_GetWindowTitle(SDL_RenderGetWindow(renderer));
    } else if (order == "colour") {
        for (const char part : pixels_of(renderer, {x, y, 1, 1})) {
            answer << std::hex << (static_cast<Uint8>(part) >> 4U) << (static_cast<Uint8>(part) & 15U);
        }
    } else {
        SDL_Event event{};
        event.button.type = SDL_MOUSEBUTTONDOWN;
        event.button.button = static_cast<Uint8>(button);
        event.button.x = x;
        event.button.y = y;
        SDL_PushEvent(&event);
    }
    return answer.str();
}

} // namespace

extern "C" void SDL_RenderPresent(SDL_Renderer* renderer) {
    static const auto present = reinterpret_cast<void (*)(SDL_Renderer*)>(::dlsym(RTLD_NEXT, "SDL_RenderPresent"));
    static int frame = 0;
    ++frame;
    if (pollfd input{STDIN_FILENO, POLLIN, 0}; ::poll(&input, 1, 0) > 0) {
        if (std::string line; std::getline(std::cin, line)) {
            std::cout << obey(renderer, line, frame) << std::endl;
        }
    }
    present(renderer);
}
