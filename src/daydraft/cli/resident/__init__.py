"""The resident process, which has done the imports and forks once for each command.

A command is one connection to a Unix socket:

1. The resident forks, and the child sends its process id. Up to here the client may give up and run the
   command itself.
2. The client sends the command, with its folder and standard streams. From here on it is never run again.
3. The child may ask the client to run a program, such as the editor, and ends by sending the exit status.

The resident itself never sees a command, so nothing can pass from one to the next.
"""
