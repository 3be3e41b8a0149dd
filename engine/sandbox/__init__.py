"""Runs untrusted controllers and policies in confined processes. Start at `process.Sandbox`.

The *host* is the process that runs the game, and a *guest* is a process that runs untrusted code for it. A guest is
*confined* if seccomp limits its system calls, and *jailed* if bubblewrap also limits the files that it can see.
"""
