"""The messages between a host and its fork server."""

import struct

FORK, END = range(2)

# In bubblewrap, the server's own code and its guests' seccomp program. It deletes both before it forks.
BOOT = "/boot"
BOOT_CODE, BOOT_RULES = f"{BOOT}/code.zip", f"{BOOT}/rules"

# Host to server: the verb; the process to end; the new process's memory, CPU and output limits. Two pipes go with FORK.
COMMAND = struct.Struct("<Bi3d")
# Server to host: the new process's id (or minus an errno), or the ended one's exit code and CPU-seconds.
# A new process sends its own, so that the kernel tells the host its id outside any namespace.
REPLY = struct.Struct("<id")
