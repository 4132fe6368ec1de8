"""python -m spacy_factuality.training.step MODULE ARGUMENT...

Runs a module for project.yml. A path there is quoted, since it may hold spaces, and on Windows `spacy project` hands
the quotes on as part of the argument.
"""

import runpy
import sys

from spacy.compat import is_windows


def unquoted(argument: str) -> str:
    return argument[1:-1] if argument[:1] + argument[1:][-1:] in ('""', "''") else argument


def main() -> None:
    sys.argv = [unquoted(argument) if is_windows else argument for argument in sys.argv[1:]]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
