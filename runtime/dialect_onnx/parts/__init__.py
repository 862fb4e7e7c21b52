"""The parts of a text: which words pushed its answer, and which stretch is in which dialect."""
