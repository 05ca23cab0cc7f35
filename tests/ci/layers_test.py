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
            ("engine/oecs/types/a.cpp", "#include <string>"),
            ("app/a.cpp", "#include <games/chess/chess.hpp>"),
        ]:
            with self.subTest(line):
                self.assertEqual(faults(name, line), [])


if __name__ == "__main__":
    unittest.main()
