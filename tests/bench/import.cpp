// Importing a large CSV file, beside Python's csv module. Each run is a process of its own, whose peak memory is
// then the import's. An argument other than `import` skips it.

#include <bench/measure.hpp>

#include <oecs/core/world.hpp>
#include <oecs/tables/import.hpp>

#include <fstream>
#include <random>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;
using bench::Goal;

constexpr std::size_t many_rows = 1'000'000;
constexpr int rounds = 5;

// It is told the types and keeps no row, so it does less than an import.
constexpr const char* python_peer = R"(
import csv, sys
def main():
    total = 0
    with open(sys.argv[1], newline="", encoding="utf-8") as file:
        rows = csv.reader(file)
        next(rows)
        for a, b, c, d, e, f, g, h, i, j in rows:
            row = (int(a), b, c, int(d), int(e), float(f), float(g), h == "TRUE", int(i), int(j) if j else None)
            total += row[3]
    sys.exit(total != int(sys.argv[2]))
main()
)";

struct Sample {
    fs::path file;
    std::size_t rows = 0;
    std::int64_t total_health = 0;
};

Sample write_sample(const fs::path& folder, std::size_t rows) {
    static constexpr const char* kinds[] = {"melee", "ranged", "\"siege, heavy\"", "flying", "support"};
    fs::create_directories(folder);
    Sample sample{folder / "units.csv", rows};
    std::ofstream out{sample.file, std::ios::binary};
    out << "id,name,kind,health,cost,speed,weight,boss,guid,upgrade\n";
    std::mt19937_64 random{1};
    for (std::size_t i = 1; i <= rows; ++i) {
        const auto health = static_cast<std::int64_t>(random() % 10000);
        sample.total_health += health;
        out << i << ",unit_" << i << ',' << kinds[random() % 5] << ',' << health << ',' << random() % 1000 << ',';
        out << random() % 20 << '.' << random() % 100 << ',' << random() % 500 << '.' << random() % 1000 << ',';
        out << (random() % 8 == 0 ? "TRUE," : "FALSE,") << random() % 1'000'000'000'000 << ',';
        out << (random() % 4 == 0 ? "" : std::to_string(1 + random() % rows)) << '\n';
    }
    bench::check(static_cast<bool>(out.flush()), "the sample could not be written");
    return sample;
}

struct Outcome {
    double seconds = 0;
    double peak_bytes = 0;
    int reports = 0;
};

// The time is that of the whole process, unless `work` sets it.
Outcome in_child(const std::function<void(Outcome&)>& work) {
    void* shared = mmap(nullptr, sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bench::check(shared != MAP_FAILED, "mmap failed");
    auto* told = new (shared) Outcome{};
    int status = -1;
    rusage usage{};
    const double seconds = bench::seconds_of([&] {
        const pid_t child = fork();
        if (child == 0) {
            try {
                work(*told);
                _exit(0);
            } catch (const std::exception& error) {
                std::fprintf(stderr, "%s\n", error.what());
                _exit(1);
            }
        }
        bench::check(child > 0 && wait4(child, &status, 0, &usage) == child, "a run could not be started");
    });
    const Outcome outcome{told->seconds > 0 ? told->seconds : seconds, static_cast<double>(usage.ru_maxrss) * 1024,
                          told->reports};
    munmap(shared, sizeof(Outcome));
    bench::check(status == 0, "a run failed");
    return outcome;
}

Outcome run_program(std::vector<std::string> words) {
    return in_child([&](Outcome&) {
        std::vector<char*> arguments(words.size() + 1);
        std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        execvp(arguments[0], arguments.data());
        _exit(1);
    });
}

Outcome run_library(const Sample& sample) {
    return in_child([&](Outcome& outcome) {
        oecs::World world;
        std::vector<oecs::ImportedTable> imported;
        const oecs::ImportOptions options{.progress = [&](double) { return ++outcome.reports > 0; }};
        outcome.seconds = bench::seconds_of([&] { imported = oecs::import_tables(world, {sample.file}, options); });
        const oecs::TypeId type = world.type_id("units");
        std::int64_t total = 0;
        for (const oecs::Entity entity : imported.at(0).entities) {
            total += world.read(entity, type).field(3).as_int();
        }
        bench::check(world.size() == sample.rows && total == sample.total_health, "the imported values differ");
    });
}

void run(const fs::path& folder) {
    const Sample large = write_sample(folder / "large", many_rows);
    const Sample small = write_sample(folder / "small", many_rows / 10);
    Outcome library;
    Outcome command;
    const std::vector<double> times = bench::interleave(
        rounds,
        {[&] {
             return run_program({"python3", "-c", python_peer, large.file, std::to_string(large.total_health)}).seconds;
         },
         [&] { return (library = run_library(large)).seconds; },
         [&] {
             return (command = run_program({OECS_PROGRAM, "import", large.file, "-o", folder / "units.oecs"})).seconds;
         },
         [&] { return run_library(small).seconds; }});
    const auto size = static_cast<double>(fs::file_size(large.file));
    const auto report_memory = [&](const char* name, const Outcome& outcome) {
        bench::report(name, bench::figure(outcome.peak_bytes / 1e6, " MB"), bench::figure(size / 1e6, " MB"),
                      outcome.peak_bytes / size, "x", {Goal::AtMost, 3});
    };
    bench::heading("import");
    bench::report_times("1,000,000 rows of 10 columns, against Python's csv", times[1], times[0], {Goal::AtLeast, 2});
    bench::report_times("the same as `oecs import`, which also saves to disk", times[2], times[0], {Goal::AtLeast, 2});
    report_memory("peak memory, against the file's size", library);
    report_memory("the same as `oecs import`", command);
    bench::report_times("1,000,000 rows, against 100,000", times[1], times[3], {Goal::AtMost, 12});
    bench::report("reports of progress", "", "", library.reports, "", {Goal::AtLeast, 20});
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 1 && std::find(argv + 1, argv + argc, std::string_view{"import"}) == argv + argc) {
        return 0;
    }
    std::string folder = fs::temp_directory_path() / "oecs-bench-XXXXXX";
    int status = 0;
    try {
        bench::check(mkdtemp(folder.data()) != nullptr, "there is no temporary folder");
        run(folder);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-import: %s\n", error.what());
        status = 1;
    }
    std::error_code ignored;
    fs::remove_all(folder, ignored);
    return status;
}
