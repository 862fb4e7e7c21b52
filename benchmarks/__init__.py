"""Speed and accuracy, measured: `python -m benchmarks CORPORA [SECTION]...`"""
