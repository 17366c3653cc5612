"""What surrounds the algorithm: guards, input parsing, batching, threads and display."""
