"""The process of the `dialect-onnx` command."""

import gc
import os


def run() -> None:
    # The collector would walk every module several times as it is imported and again at exit, and
    # every batch of rows as it is read. That is a tenth of a short run, and little here has cycles.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no command gains from a pool
    from .cli import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
