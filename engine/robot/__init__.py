"""Reading a bot's files, and weighing and verifying its body. Start at `files.load_bot` and `body.verify_body`."""
