"""The layer check refuses each kind of breach, and passes what is allowed."""

import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / ".ci"))
import layers


def faults(name: str, line: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "games/chess").mkdir(parents=True)
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"\n{line}\n")
        return layers.check(root, [root / name])


class LayersTest(unittest.TestCase):
    def test_each_breach_is_named_with_its_place(self) -> None:
        for name, line, reason in [
            ("engine/oecs/core/a.cpp", "#include <oecs/systems/b.hpp>", "core lies below systems"),
            ("engine/oecs/core/a.cpp", "#include <oecs/oecs.hpp>", "core lies below snapshot"),
            ("engine/oecs/core/a.cpp", '#include "../systems/b.hpp"', "write <oecs/part/file.hpp>"),
            ("engine/oecs/debug/a.cpp", "#include <QString>", "no Qt"),
            ("engine/oecs/debug/a.hpp", "#include <nlohmann/json.hpp>", "third-party"),
            ("engine/oecs/debug/a.hpp", "#include <oecs/debug/detail/json.hpp>", "detail/"),
            ("engine/oecs/debug/a.cpp", "#include <oecs/history/detail/b.hpp>", "private"),
            ("engine/oecs/host/modules/a.cpp", "#include <oecs/host/faults/detail/b.hpp>", "private"),
            ("models/a.cpp", "#include <oecs/debug/detail/b.hpp>", "private"),
            ("tests/fuzz/a.cpp", "#include <oecs/debug/detail/b.hpp>", "private"),
            ("engine/oecs/history/a.cpp", "#include <oecs/tables/b.hpp>", "history lies below tables"),
            ("engine/oecs/tables/a.cpp", "#include <oecs/history/b.hpp>", "does without history"),
            ("engine/oecs/remote/agent/a.cpp", "#include <oecs/debug/session.hpp>", "the agent needs neither"),
            ("engine/oecs/remote/a.cpp", "#include <oecs/remote/attach.hpp>", "the agent needs neither"),
            ("engine/oecs/types/a.hpp", "#include <span>", "heavy"),
            ("models/a.cpp", "#include <app/b.hpp>", "models/ lies below app/"),
            ("qml/A.qml", "ChessBoard {}", "names the game chess"),
            ("games/chess/a.cpp", "oecs::detail::State state;", "public API"),
        ]:
            with self.subTest(line):
                (fault,) = faults(name, line)
                self.assertTrue(fault.startswith(f"{name}:2: "), fault)
                self.assertIn(reason, fault)

    def test_what_is_allowed_passes(self) -> None:
        for name, line in [
            ("engine/oecs/systems/a.hpp", "#include <oecs/core/b.hpp>"),
            ("engine/oecs/core/a.hpp", "#include <queue>"),
            ("engine/oecs/debug/detail/json.hpp", "#include <nlohmann/json.hpp>"),
            ("engine/oecs/history/rows/a.cpp", "#include <oecs/history/detail/b.hpp>"),
            ("tests/engine/debug/a_test.cpp", "#include <oecs/debug/detail/b.hpp>"),
            ("engine/oecs/remote/mirror/a.cpp", "#include <oecs/debug/session.hpp>"),
            ("engine/oecs/types/a.cpp", "#include <string>"),
            ("app/a.cpp", "#include <games/chess/chess.hpp>"),
        ]:
            with self.subTest(line):
                self.assertEqual(faults(name, line), [])

    def test_a_crowded_folder_is_named(self) -> None:
        files = [Path(f"/tree/docs/{number}.md") for number in range(61)]
        self.assertEqual(layers.check(Path("/tree"), files[1:]), [])
        (fault,) = layers.check(Path("/tree"), files)
        self.assertTrue(fault.startswith("docs: holds 61 files"), fault)


if __name__ == "__main__":
    unittest.main()
