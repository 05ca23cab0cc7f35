// FixedString64, AssetRef, TempList, Random, Entity and Error.

#include <support/components.hpp>

using namespace oecs;

class ValuesTest : public QObject {
    Q_OBJECT

private slots:
    void aFixedStringIsNeverCutInsideACharacter() {
        for (const std::string character : {"a", "é", "€", "😀"}) {
            for (std::size_t before = 56; before <= 64; ++before) {
                const std::string start(before, '-');
                std::string expected = start.substr(0, 63);
                for (int i = 0; i < 3 && expected.size() + character.size() <= 63; ++i) {
                    expected += character;
                }
                COMPARE_TEXT(FixedString64{start + character + character + character}.c_str(), expected);
                FixedString64 appended{start};
                QCOMPARE(appended.append(character.c_str()), before + character.size() <= 63);
            }
        }
    }

    void fixedStringsCompareByTheirTextAlone() {
        FixedString64 text{"a much longer text"};
        text.clear();
        text += "ab";
        text += text;
        QVERIFY(text == FixedString64{"abab"} && text.size() == 4);
        QVERIFY(FixedString64{"ab"} < text && text < FixedString64{"é"} && !(text < FixedString64{"abab"}));
        QVERIFY(sizeof(FixedString64) == 64 && std::is_trivially_copyable_v<FixedString64>);
    }

    void anAssetsNameIsKeptWholeOrRefused() {
        using Sprite = AssetRef<struct Texture>;
        const std::string longest(127, 'x');
        QVERIFY(!Sprite{} && Sprite{"hero.png"} == Sprite{"hero.png"} && Sprite{"a"} < Sprite{"b"});
        COMPARE_TEXT(Sprite{longest.c_str()}.name(), longest);
        COMPARE_ERROR(Sprite{(longest + 'x').c_str()}, "AssetRef: the name is longer than the limit of 127 bytes");
    }

    void tempListsThatGrowSideBySideKeepTheirValuesInAndOutsideATick() {
        bool intact = true;
        const auto fill = [&] {
            struct alignas(64) Wide {
                int number;
            };
            TempList<int> narrow;
            TempList<Wide> wide;
            for (int i = 0; i < 5000; ++i) {
                narrow.push_back(i);
                wide.push_back({-i});
            }
            const TempList<int> moved{std::move(narrow)};
            for (std::size_t i = 0; i < 5000; ++i) {
                intact = intact && moved[i] == static_cast<int>(i) && wide[i].number == -moved[i];
            }
            intact = intact && reinterpret_cast<std::uintptr_t>(wide.data()) % 64 == 0;
        };
        fill();
        World world;
        SystemGroup systems{world};
        systems.add("fill", fill);
        systems.run_logical();
        systems.run_logical();
        QVERIFY(intact);
    }

    void aTempListOutlastsATickOfAnotherGroupThatGrowsIt() {
        World world;
        SystemGroup outer{world};
        SystemGroup inner{world};
        TempList<int>* shared = nullptr;
        inner.add("grow", [&] {
            shared->resize(shared->size() * 40);
            const TempList<int> scratch(100'000);
        });
        outer.add("own", [&] {
            TempList<int> list;
            shared = &list;
            list.push_back(7);
            inner.run_logical();
            inner.run_logical();
            QCOMPARE(list[0], 7);
        });
        outer.run_logical();
    }

    void aTempListRefusesWhatItDoesNotHave() {
        TempList<int> list(2);
        QCOMPARE(list.back(), 0);
        COMPARE_ERROR(list[2], "TempList: there is no value at that index");
        list.clear();
        COMPARE_ERROR(list.pop_back(), "TempList: there is no value at that index");
        COMPARE_ERROR(list.reserve(~std::size_t{0}), "TempList: more values than memory can hold");
    }

    void randomIsSplitMix64() {
        Random random{0};
        QCOMPARE(random.next(), 0xE220A8397B1DCDAFU);
        QCOMPARE(random.next(), 0x6E789E6AA1B965F4U);
    }

    void randomCoversItsRangeEvenly() {
        Random random{1};
        std::array<int, 6> counts{};
        for (int i = 0; i < 60'000; ++i) {
            ++counts.at(random.below(6));
            const float number = random.between(2, 4);
            QVERIFY(number >= 2 && number <= 4 && random.unit() < 1);
        }
        QVERIFY(std::ranges::min(counts) > 9600 && std::ranges::max(counts) < 10'400);
        COMPARE_ERROR(random.below(0), "Random::below: the bound is 0");
    }

    void aBoundNearTheTopOfTheRangeIsEvenToo() {
        // Taking the remainder alone would put half of the numbers in the lowest third.
        constexpr std::uint64_t third = std::uint64_t{1} << 62U;
        Random random{1};
        int low = 0;
        for (int i = 0; i < 3000; ++i) {
            low += random.below(3 * third) < third ? 1 : 0;
        }
        QVERIFY(low > 900 && low < 1100);
    }

    void handlesAreOrderedByIdAndThenByVersion() {
        World world;
        const Entity old = world.create();
        const Entity next = world.create();
        world.destroy(old);
        const Entity reused = world.create();
        QVERIFY(old < reused && next > reused && old <= old && next >= next);
        QVERIFY(!(reused <= old) && !(reused >= next) && !(old > old));
    }

    void aCopyOfAnErrorOutlastsItsOriginal() {
        auto original = std::make_unique<Error>("first");
        const Error copy{*original};
        Error assigned{"second"};
        assigned = *original;
        original.reset();
        COMPARE_TEXT(copy.what(), "first");
        COMPARE_TEXT(assigned.what(), "first");
    }

    void clampKeepsANumberBetweenItsBounds() {
        QCOMPARE((std::array{math::clamp(-3.0F, -1, 2), math::clamp(0.5F, -1, 2), math::clamp(9.0F, -1, 2)}),
                 (std::array{-1.0F, 0.5F, 2.0F}));
    }
};

QTEST_APPLESS_MAIN(ValuesTest)
#include "values_test.moc"
