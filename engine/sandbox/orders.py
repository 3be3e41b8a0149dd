"""What passes between a host and its fork server."""

import struct

FORK, END = range(2)

# The verb; the process to end; the new process's memory, CPU and output limits. Two pipes go with FORK.
ORDER = struct.Struct("<Bi3d")
# The new process's id (or minus an errno), or the ended one's exit code and CPU-seconds.
OUTCOME = struct.Struct("<id")
