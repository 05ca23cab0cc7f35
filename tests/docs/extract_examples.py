"""extract_examples.py OUTPUT PAGE... makes one program of the C++ blocks of these pages.

A block that includes a header or uses a describing macro goes to file scope. The others become the body of one
function for each page, in order, so that a block can use what the ones before it made.
"""

import re
import sys
from pathlib import Path


def main(output: Path, pages: list[Path]) -> None:
    declarations = ["#undef NDEBUG\n#include <cassert>\n"]
    functions: list[str] = []
    for number, page in enumerate(pages):
        text = page.read_text(encoding="utf-8")
        statements: list[str] = []
        for block in re.finditer(r"^```cpp\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
            line = text.count("\n", 0, block.start(1)) + 1
            at_file_scope = re.search(r"^(#include|OECS_)", block[1], re.MULTILINE)
            (declarations if at_file_scope else statements).append(f'#line {line} "{page}"\n{block[1]}')
        if not statements:
            sys.exit(f"{page} has no example to run")
        functions.append(f"static void page_{number}() {{\n{''.join(statements)}}}\n")
    calls = "".join(f"    page_{number}();\n" for number in range(len(pages)))
    output.write_text("".join([*declarations, *functions, f"int main() {{\n{calls}}}\n"]), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
